import java.util.List;
import java.util.concurrent.FutureTask;

/**
 * A task that keeps a pool's thread until the virtual clock reaches its end. It runs in a real
 * Future, as after submit(), so it is the real pool that decides whether a wait for it ends.
 */
final class Task implements Runnable {
    static final long OPEN = -1;

    final FutureTask<Void> future = new FutureTask<>(this::work, null);
    private final String id;
    // Set at its submit, since another task may wait for it before that.
    long durationSteps;
    boolean interruptible;
    List<Task> awaited;
    volatile Thread runner;

    Task(String id) {
        this.id = id;
    }

    @Override
    public void run() {
        future.run();
    }

    private void work() {
        runner = Thread.currentThread();
        if (runner instanceof PoolThread thread && thread.hold(this).equals("FAILED")) {
            throw new IllegalStateException(id + " fails");
        }
    }

    boolean isHeldUp() {
        return awaited.stream().anyMatch(other -> !other.future.isDone());
    }

    @Override
    public String toString() {
        return id;
    }
}
