import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/**
 * The clock and the threads of one pool. Threads that start or are woken together would race, so
 * each stops at a gate, and they are let through one at a time. No result depends on real time.
 */
final class VirtualTime implements ThreadFactory {
    private static final long PATIENCE_NANOS = TimeUnit.SECONDS.toNanos(60);
    private static final long POLL_NANOS = 20_000;

    private final List<PoolThread> threads = new ArrayList<>(); // by number
    private final AtomicLong tickets = new AtomicLong();
    private volatile long now;

    long now() {
        return now;
    }

    long nextTicket() {
        return tickets.incrementAndGet();
    }

    @Override
    public synchronized Thread newThread(Runnable worker) {
        PoolThread thread = new PoolThread(this, worker, "worker-" + (threads.size() + 1));
        threads.add(thread);
        return thread;
    }

    synchronized List<PoolThread> liveThreads() {
        return threads.stream().filter(thread -> !thread.isIn(PoolThread.Phase.GONE)).toList();
    }

    /** Those that have waited longest come first. */
    List<PoolThread> threadsIn(PoolThread.Phase phase) {
        return liveThreads()
            .stream()
            .filter(thread -> thread.isIn(phase))
            .sorted(Comparator.comparingLong(PoolThread::ticket))
            .toList();
    }

    /** Returns once every thread holds a task or waits in the queue. */
    void settle() {
        Optional<PoolThread> next;
        do {
            await(() -> liveThreads().stream().allMatch(PoolThread::isAtRest));
            next = threadsIn(PoolThread.Phase.AT_GATE).stream().findFirst();
            next.ifPresent(PoolThread::proceed);
        } while (next.isPresent());
        threadsIn(PoolThread.Phase.BUSY).forEach(PoolThread::beginStepsIfFree);
    }

    /** Ends the tasks that are due, then fires the deadlines. Returns what each thread did. */
    List<String> step() {
        List<PoolThread> present = liveThreads();
        present.forEach(PoolThread::takeEvents);
        now++;
        for (PoolThread thread : present) {
            if (thread.isIn(PoolThread.Phase.BUSY) && thread.isDue()) {
                thread.proceed();
                settle();
            }
        }
        for (PoolThread thread : threadsIn(PoolThread.Phase.IDLE)) {
            if (thread.isDue()) {
                thread.timeOut();
                settle();
            }
        }
        return present.stream().flatMap(thread -> thread.takeEvents().stream()).toList();
    }

    static void await(BooleanSupplier condition) {
        long start = System.nanoTime();
        while (!condition.getAsBoolean()) {
            if (System.nanoTime() - start > PATIENCE_NANOS) {
                throw new IllegalStateException("the pool's threads did not come to rest");
            }
            LockSupport.parkNanos(POLL_NANOS);
        }
    }
}
