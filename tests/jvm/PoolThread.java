import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Semaphore;

/** A real pool's thread, which says where it stands and moves on only when it is told to. */
final class PoolThread extends Thread {
    enum Phase { MOVING, AT_GATE, BUSY, IDLE, GONE }

    /** The real queue's untimed take(). */
    interface Take {
        Runnable call() throws InterruptedException;
    }

    static final long NO_TIME_LIMIT = -1;
    private static final long NEVER = Long.MAX_VALUE;

    private final VirtualTime time;
    private final Runnable worker;
    private final Semaphore gate = new Semaphore(0);

    // Writing the phase publishes the other fields to the driver.
    private volatile Phase phase = Phase.MOVING;
    private List<String> events = new ArrayList<>();
    private long ticket;
    private long dueAt; // the end of its task, or of its wait
    private long idleSince;
    private Task task;
    private String earlyEnd; // null unless its task was interrupted or told to end
    private volatile boolean timedOut;

    PoolThread(VirtualTime time, Runnable worker, String name) {
        super(name);
        this.time = time;
        this.worker = worker;
        ticket = time.nextTicket();
        idleSince = time.now();
        setDaemon(true);
    }

    // What the thread itself does

    @Override
    public void run() {
        pauseIn(Phase.AT_GATE);
        worker.run();
        events.add("REMOVED:" + getName());
        phase = Phase.GONE;
    }

    /** Returns how the task ends. */
    String hold(Task started) {
        task = started;
        earlyEnd = null;
        dueAt = NEVER;
        events.add("STARTED:" + getName() + ":" + task);
        pauseIn(Phase.BUSY);
        String end = earlyEnd == null ? "COMPLETED" : earlyEnd;
        events.add(end + ":" + getName() + ":" + task);
        idleSince = time.now();
        return end;
    }

    /**
     * Stands in for the queue's take() and timed poll(). The wait is the real queue's, so it is the
     * real queue that decides which waiter gets a task; only the deadline is virtual.
     */
    static Runnable awaitTask(BlockingQueue<Runnable> queue, Take take, long steps)
        throws InterruptedException {
        return steps == 0 ? queue.poll() : ((PoolThread) currentThread()).waitIn(take, steps);
    }

    private Runnable waitIn(Take take, long steps) throws InterruptedException {
        dueAt = steps == NO_TIME_LIMIT ? NEVER : time.now() + steps;
        ticket = time.nextTicket();
        timedOut = false;
        phase = Phase.IDLE;
        try {
            Runnable taken = take.call();
            phase = Phase.MOVING;
            return taken;
        } catch (InterruptedException wakeUp) {
            pauseIn(Phase.AT_GATE);
            if (timedOut) {
                return null;
            }
            throw wakeUp;
        }
    }

    private void pauseIn(Phase pause) {
        phase = pause;
        gate.acquireUninterruptibly();
    }

    // What others do to it

    /** Takes note before the thread can react, so the driver never mistakes it for one at rest. */
    @Override
    public void interrupt() {
        if (phase == Phase.IDLE) {
            phase = Phase.MOVING;
        } else if (phase == Phase.BUSY && task.interruptible) {
            endEarly(task, "INTERRUPTED");
        }
        super.interrupt();
    }

    /** Has the task end in the next step, unless it is over or its end is decided already. */
    boolean endEarly(Task meant, String end) {
        if (phase != Phase.BUSY || task != meant || earlyEnd != null) {
            return false;
        }
        earlyEnd = end;
        dueAt = time.now() + 1;
        return true;
    }

    /** A task's steps begin once the Futures that it waits for are done. */
    void beginStepsIfFree() {
        if (dueAt == NEVER && task.durationSteps != Task.OPEN && !task.isHeldUp()) {
            dueAt = time.now() + task.durationSteps;
        }
    }

    boolean isWaiting() {
        return dueAt == NEVER && task.isHeldUp();
    }

    void completeIfOpen() {
        if (dueAt == NEVER && !task.isHeldUp()) {
            endEarly(task, "COMPLETED");
        }
    }

    void timeOut() {
        timedOut = true;
        interrupt();
    }

    void proceed() {
        phase = Phase.MOVING;
        gate.release();
    }

    boolean isIn(Phase wanted) {
        return phase == wanted;
    }

    /** An idle thread has its place among the queue's waiters only once it has parked. */
    boolean isAtRest() {
        Phase seen = phase;
        return seen == Phase.IDLE ? getState() == State.WAITING : seen != Phase.MOVING;
    }

    boolean isDue() {
        return dueAt == time.now();
    }

    long ticket() {
        return ticket;
    }

    List<String> takeEvents() {
        List<String> taken = events;
        events = new ArrayList<>();
        return taken;
    }

    /** Its line in getState. */
    String describe() {
        if (phase != Phase.BUSY) {
            return "THREAD:" + getName() + ":IDLE:" + (time.now() - idleSince);
        }
        String endless = isWaiting() ? "WAITING" : "OPEN";
        return "THREAD:" + getName() + ":RUNNING:" + task + ":"
            + (dueAt == NEVER ? endless : dueAt - time.now());
    }
}
