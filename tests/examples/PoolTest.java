// A JUnit 5 test of code that takes an ExecutorService. It needs build/steppool-client.jar, from
// `make java-client`, and steppool on the PATH.
//
// Run it with: make test-examples

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import org.junit.jupiter.api.Test;
import steppool.SteppedExecutor;
import steppool.junit.Pool;

class PoolTest {
    /** The code under test, which knows nothing of steppool. */
    static class Mailer {
        final List<String> sent = new CopyOnWriteArrayList<>();
        private final ExecutorService pool;

        Mailer(ExecutorService pool) {
            this.pool = pool;
        }

        boolean trySend(String mail) {
            try {
                pool.execute(() -> sent.add(mail));
                return true;
            } catch (RejectedExecutionException full) {
                return false;
            }
        }

        Future<String> render(String name) {
            return pool.submit(() -> "Dear " + pool.submit(() -> name.toUpperCase()).get());
        }
    }

    @Test
    void aFullPoolTurnsMailAway(@Pool(core = 1, max = 2, queue = 1) SteppedExecutor pool) {
        var mailer = new Mailer(pool);

        assertTrue(mailer.trySend("a") && mailer.trySend("b") && mailer.trySend("c"));
        assertFalse(mailer.trySend("d"));
        assertEquals(List.of("a", "c"), mailer.sent); // b is queued, and c got a new thread

        pool.step();
        assertEquals(List.of("a", "c", "b"), mailer.sent);
        assertTrue(mailer.trySend("d"));
    }

    @Test
    void renderingNeedsASecondThread(@Pool(core = 1) SteppedExecutor pool) throws Exception {
        Future<String> letter = new Mailer(pool).render("reader");

        var stuck = assertThrows(IllegalStateException.class, letter::get);
        assertTrue(stuck.getMessage().contains("task-1 waits for task-2, which is queued"));

        pool.resize(2, 2);
        assertEquals("Dear READER", letter.get());
    }
}
