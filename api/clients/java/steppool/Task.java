package steppool;

import java.time.Duration;
import java.util.Arrays;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** A Runnable, and where it stands. On the server it is an open task. */
final class Task {
    enum Phase {
        QUEUED,
        STARTED, // the pool gave it a thread, which has not entered it yet
        RUNNING,
        RETURNED, // it keeps its thread until the next step
        ENDED,
        LOST // discarded, dropped or drained
    }

    private static final int FRAMES_SHOWN = 8;

    final String id;
    final Runnable code;
    volatile Phase phase = Phase.QUEUED;
    volatile String loss; // why it is lost
    volatile SteppedFuture<?> awaited; // while it is in get() with no time limit

    private final Object entry = new Threads.Brief(); // orders an interrupt with entry and return
    private boolean isInterrupted;
    private volatile Thread thread;
    private volatile boolean threw;
    private volatile boolean runsLong;

    Task(String id, Runnable code) {
        this.id = id;
        this.code = code;
    }

    void run(Consumer<Throwable> uncaught) {
        synchronized (entry) {
            thread = Thread.currentThread();
            if (isInterrupted) {
                thread.interrupt();
            }
            phase = Phase.RUNNING;
        }
        try {
            code.run();
        } catch (Throwable thrown) {
            threw = true;
            uncaught.accept(thrown);
        } finally {
            synchronized (entry) {
                phase = Phase.RETURNED;
            }
        }
    }

    void interrupt() {
        synchronized (entry) {
            isInterrupted = true;
            if (phase == Phase.RUNNING) {
                thread.interrupt();
            }
        }
    }

    boolean hasFailed() {
        return threw || (code instanceof SteppedFuture<?> future && future.hasFailed());
    }

    void lose(String why) {
        loss = why;
        phase = Phase.LOST;
    }

    /**
     * Returns once the task has returned or waits, with a name for that state. One that computes
     * for longer than `patience` is left to run, and is not waited for again.
     */
    String awaitRest(Duration patience) {
        long start = System.nanoTime();
        while (phase == Phase.STARTED || (phase == Phase.RUNNING && !runsLong)) {
            String wait = phase == Phase.RUNNING ? Threads.waitOf(thread) : null;
            if (wait != null && phase == Phase.RUNNING) {
                return wait;
            }
            if (System.nanoTime() - start > patience.toNanos()) {
                runsLong = true;
                break;
            }
            Threads.pause();
        }
        return phase.name();
    }

    /** The unfinished task of the same pool that it waits for without a time limit, or null. */
    Task awaitedTask() {
        SteppedFuture<?> future = awaited;
        Task other = future == null || future.isDone() ? null : future.task;
        return other == null || other.phase == Phase.ENDED ? null : other; // its caller runs it
    }

    String describe() {
        Task other = awaitedTask();
        if (other != null) {
            String state = other.phase == Phase.QUEUED ? "is queued" : "is running";
            return id + " waits for " + other.id + ", which "
                + (other.phase == Phase.LOST ? other.loss : state);
        }
        if (phase != Phase.RUNNING) {
            return id + " is " + phase;
        }
        return Arrays.stream(thread.getStackTrace())
            .filter(frame -> !frame.getClassName().startsWith("jdk.internal."))
            .limit(FRAMES_SHOWN)
            .map(frame -> "\n\tat " + frame)
            .collect(Collectors.joining("", id + " is on " + thread.getName(), ""));
    }
}
