import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.TimeUnit;
import org.apache.tomcat.util.threads.TaskQueue;

/** The three real queues, with their waits on the virtual clock. A nanosecond is a step. */
final class Queues {
    static final class Linked extends LinkedBlockingQueue<Runnable> {
        Linked(int capacity) {
            super(capacity);
        }

        @Override
        public Runnable take() throws InterruptedException {
            return poll(PoolThread.NO_TIME_LIMIT, TimeUnit.NANOSECONDS);
        }

        @Override
        public Runnable poll(long steps, TimeUnit unit) throws InterruptedException {
            return PoolThread.awaitTask(this, super::take, steps);
        }
    }

    static final class HandOff extends SynchronousQueue<Runnable> {
        @Override
        public Runnable take() throws InterruptedException {
            return poll(PoolThread.NO_TIME_LIMIT, TimeUnit.NANOSECONDS);
        }

        @Override
        public Runnable poll(long steps, TimeUnit unit) throws InterruptedException {
            return PoolThread.awaitTask(this, super::take, steps);
        }
    }

    static final class Tomcat extends TaskQueue {
        Tomcat(int capacity) {
            super(capacity);
        }

        @Override
        public Runnable take() throws InterruptedException {
            return poll(PoolThread.NO_TIME_LIMIT, TimeUnit.NANOSECONDS);
        }

        @Override
        public Runnable poll(long steps, TimeUnit unit) throws InterruptedException {
            return PoolThread.awaitTask(this, super::take, steps);
        }
    }

    private Queues() {}
}
