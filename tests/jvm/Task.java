/** A task that keeps a pool's thread until the virtual clock reaches its end. */
final class Task implements Runnable {
    final long durationSteps;
    final boolean interruptible;
    private final String id;
    volatile Thread runner;

    Task(String id, long durationSteps, boolean interruptible) {
        this.id = id;
        this.durationSteps = durationSteps;
        this.interruptible = interruptible;
    }

    @Override
    public void run() {
        runner = Thread.currentThread();
        if (runner instanceof PoolThread thread) {
            thread.hold(this);
        }
    }

    @Override
    public String toString() {
        return id;
    }
}
