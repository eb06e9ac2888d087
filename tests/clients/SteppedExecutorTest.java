import static java.util.concurrent.TimeUnit.DAYS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static steppool.PoolConfig.Model.TOMCAT;
import static steppool.PoolConfig.Policy.CALLER_RUNS;
import static steppool.PoolConfig.Policy.DISCARD;
import static steppool.PoolConfig.Policy.DISCARD_OLDEST;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.function.Executable;
import steppool.SteppedExecutor;
import steppool.junit.Pool;

@Timeout(120)
class SteppedExecutorTest {
    private final List<String> ran = new CopyOnWriteArrayList<>();

    private Runnable noting(String name) {
        return () -> ran.add(name + "@" + Thread.currentThread().getName());
    }

    private static Callable<Void> awaiting(CountDownLatch latch) {
        return () -> {
            latch.await();
            return null;
        };
    }

    private static List<Callable<Integer>> numbers(int count) {
        return IntStream.range(0, count).<Callable<Integer>>mapToObj(n -> () -> n).toList();
    }

    static void assertFails(Class<? extends Throwable> type, String part, Executable code) {
        String message = assertThrows(type, code).getMessage();
        assertTrue(message.contains(part), message);
    }

    @Test
    void aTaskKeepsItsThreadUntilAStep(@Pool(max = 2, queue = 1) SteppedExecutor pool) {
        List.of("a", "b", "c").forEach(name -> pool.execute(noting(name)));
        assertFails(
            RejectedExecutionException.class, "full (1 of 1)", () -> pool.execute(noting("d")));
        assertEquals(List.of("a@worker-1", "c@worker-2"), ran);

        pool.step();
        assertEquals("b@worker-1", ran.get(2));
        pool.step(59);
        assertEquals(List.of(2L, 0L), List.of(pool.getPoolSize(), pool.getActiveCount()));
        pool.step();
        assertEquals(1, pool.getPoolSize());
    }

    @Test
    void tomcatGrowsFirst(@Pool(model = TOMCAT, max = 2) SteppedExecutor pool) {
        List.of("a", "b", "c").forEach(name -> pool.execute(noting(name)));
        assertEquals(List.of("a@worker-1", "b@worker-2"), ran);
        assertEquals("QUEUED:task-3", pool.state().get(3));
    }

    @Test
    void aThreadIsReusedWithItsLocals(@Pool(queue = 0) ExecutorService pool) throws Exception {
        ThreadLocal<String> user = new ThreadLocal<>();
        pool.submit(() -> user.set("left over")).get();
        assertEquals("left over", pool.submit(user::get).get());
    }

    @Test
    void aFailureReachesItsFutureAndTheThreadLivesOn(@Pool SteppedExecutor pool) throws Exception {
        Future<Integer> failing = pool.submit(() -> Integer.parseInt("x"));
        assertFails(ExecutionException.class, "NumberFormatException", failing::get);
        pool.submit(noting("next")).get();
        assertEquals(List.of("next@worker-1"), ran);
        assertEquals(List.of(1L, 1L), List.of(pool.stat("failed"), pool.stat("completed")));
    }

    @Test
    void anAssertionWithNoFutureIsNotLost(@Pool SteppedExecutor pool) {
        AssertionError failure = new AssertionError();
        pool.execute(() -> {
            Thread.currentThread().setUncaughtExceptionHandler((thread, thrown) -> ran.add("seen"));
            throw failure;
        });
        assertEquals(List.of("seen"), ran);
        assertSame(failure, assertThrows(AssertionError.class, pool::discard));
    }

    @Test
    void theCallerRuns(@Pool(queue = 0, policy = CALLER_RUNS) ExecutorService pool)
        throws Exception {
        pool.execute(noting("a"));
        assertSame(Thread.currentThread(), pool.submit(Thread::currentThread).get());
    }

    @Test
    void aLostFutureSaysSo(@Pool(queue = 0, policy = DISCARD) ExecutorService discarding,
        @Pool(queue = 1, policy = DISCARD_OLDEST) ExecutorService dropping) throws Exception {
        discarding.execute(noting("a"));
        Future<?> discarded = discarding.submit(noting("lost"));
        assertFails(IllegalStateException.class, "task-2 was thrown away", discarded::get);

        dropping.execute(noting("b"));
        Future<?> dropped = dropping.submit(noting("lost"));
        dropping.submit(noting("c")).get();
        assertFails(TimeoutException.class, "never completes", () -> dropped.get(1, DAYS));
        assertEquals(List.of("a@worker-1", "b@worker-1", "c@worker-1"), ran);
    }

    @RepeatedTest(20)
    void aStepSeesEveryTaskThatWasJustReleased(@Pool(core = 4) SteppedExecutor pool) {
        List<Semaphore> gates = IntStream.range(0, 5).mapToObj(n -> new Semaphore(0)).toList();
        for (int n = 0; n < 4; n++) {
            Semaphore own = gates.get(n + 1);
            Semaphore earlier = gates.get(n);
            pool.execute(() -> {
                own.acquireUninterruptibly();
                earlier.release();
            });
        }
        pool.step(5);
        assertEquals(4, pool.getActiveCount());
        gates.get(4).release();
        pool.step();
        assertEquals(0, pool.getActiveCount());
    }

    @Test
    void aTaskMayWaitForAMonitorOrSleep(@Pool(core = 2) SteppedExecutor pool) throws Exception {
        synchronized (this) {
            pool.execute(() -> {
                synchronized (this) {
                    ran.add("entered");
        }
    });
    assertEquals(List.of(), ran);
}
pool.step();
assertEquals(1, pool.stat("completed"));
pool.submit(() -> {
    Thread.sleep(20);
    return ran.add("slept");
});
pool.runUntilIdle();
assertEquals(List.of("entered", "slept"), ran);
}

@RepeatedTest(10)
void joinTakesTheStepsThatItNeedsAndNoMore(@Pool SteppedExecutor pool) {
    List<CompletableFuture<Void>> futures = new ArrayList<>();
    for (int n = 0; n < 6; n++) {
        futures.add(CompletableFuture.runAsync(noting("t" + n), pool));
    }
    futures.get(3).join();
    assertEquals(2, pool.getQueueSize());
}

@Test
void thePoolCanStayFullWhileTheTestWaits(@Pool SteppedExecutor pool) throws Exception {
    pool.setStepsWhileWaiting(false);
    pool.execute(noting("a"));
    var queued = CompletableFuture.runAsync(noting("b"), pool);
    assertThrows(TimeoutException.class, () -> queued.get(100, MILLISECONDS));
}

@Test
void invokeAllAndInvokeAnyWork(@Pool(core = 2) ExecutorService pool) throws Exception {
    assertEquals(9, pool.invokeAll(numbers(10)).get(9).get());
    Callable<Integer> failing = () -> Integer.parseInt("x");
    assertEquals(7, pool.invokeAny(List.of(failing, failing, failing, () -> 7)));
}

@Test
void aCancelledTaskStaysQueuedAndARunningOneIsInterrupted(@Pool SteppedExecutor pool)
    throws Exception {
    Future<?> running = pool.submit(awaiting(new CountDownLatch(1)));
    assertTrue(pool.submit(noting("cancelled")).cancel(false));
    assertEquals(1, pool.getQueueSize());
    assertTrue(running.cancel(true));
    assertFalse(pool.submit(Thread::interrupted).get());
    assertEquals(List.of(), ran);
}

@Test
void shutdownRunsTheQueue(@Pool SteppedExecutor pool) throws Exception {
    numbers(50).forEach(pool::submit);
    pool.shutdown();
    assertFails(RejectedExecutionException.class, "shut", () -> pool.execute(noting("late")));
    assertFalse(pool.isTerminated());
    assertTrue(pool.awaitTermination(1, MILLISECONDS));
    assertEquals(50, pool.stat("completed"));
}

@Test
void shutdownNowEndsOnlyTasksThatListen(@Pool(core = 2) SteppedExecutor pool) throws Exception {
    Semaphore gate = new Semaphore(0);
    Future<?> polite = pool.submit(awaiting(new CountDownLatch(1)));
    pool.execute(gate::acquireUninterruptibly);
    Runnable queued = noting("queued");
    pool.execute(queued);

    assertEquals(List.of(queued), pool.shutdownNow());
    assertFails(ExecutionException.class, "InterruptedException", polite::get);
    assertFalse(pool.awaitTermination(20, MILLISECONDS));
    gate.release();
    pool.close();
    assertTrue(pool.isTerminated());
    assertEquals(List.of(), ran);
}

@Test
void aDeadlockIsNamedAtOnceAndShutdownNowEndsIt(@Pool SteppedExecutor pool) throws Exception {
    Future<Integer> parent = pool.submit(() -> pool.submit(() -> 1).get());
    String wait = "task-1 waits for task-2, which is queued";
    assertFails(IllegalStateException.class, wait, pool::runUntilIdle);
    assertFails(TimeoutException.class, wait, () -> parent.get(1, DAYS));
    assertEquals(1, pool.shutdownNow().size());
    assertTrue(pool.awaitTermination(1, DAYS));
}

@Test
void waitingBehindATaskThatWillEndIsNoDeadlock(@Pool(core = 2) SteppedExecutor pool)
    throws Exception {
    CountDownLatch latch = new CountDownLatch(1);
    pool.submit(awaiting(latch));
    Future<Integer> parent = pool.submit(() -> pool.submit(() -> 1).get());
    assertFails(TimeoutException.class, "These tasks", () -> parent.get(10, MILLISECONDS));
    latch.countDown();
    assertEquals(1, parent.get());
}

@Test
void aTaskThatNeverEndsIsShownWithItsStack(@Pool(core = 2) SteppedExecutor pool) {
    pool.submit(awaiting(new CountDownLatch(1)));
    pool.setPatience(Duration.ofMillis(50));
    pool.execute(() -> {
        while (!Thread.interrupted()) {
            Thread.yield();
        }
    });
    assertFails(IllegalStateException.class, "CountDownLatch.await", pool::runUntilIdle);
}

@Test
void aTaskMayWaitForAnotherPool(@Pool SteppedExecutor outer, @Pool SteppedExecutor inner)
    throws Exception {
    inner.execute(noting("first"));
    assertEquals(1, outer.submit(() -> inner.submit(() -> 1).get()).get());
    inner.execute(noting("second"));
    assertEquals(2, outer.submit(() -> CompletableFuture.supplyAsync(() -> 2, inner).join()).get());
}

@Test
void aTaskCannotStepItsPool(@Pool SteppedExecutor pool) {
    assertFails(ExecutionException.class, "its own pool", pool.submit(() -> pool.step())::get);
}

@Test
void manyThreadsMaySubmit(@Pool(core = 3) SteppedExecutor pool) throws Exception {
    AtomicInteger count = new AtomicInteger();
    List<Thread> threads = new ArrayList<>();
    for (int n = 0; n < 4; n++) {
        threads.add(new Thread(() -> {
            for (int i = 0; i < 50; i++) {
                CompletableFuture.runAsync(count::incrementAndGet, pool).join();
            }
        }));
    }
    threads.forEach(Thread::start);
    for (Thread thread : threads) {
        thread.join();
    }
    pool.runUntilIdle();
    assertEquals(List.of(200L, 200L), List.of(count.longValue(), pool.stat("completed")));
}
}
