package steppool;

import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** In one of the pool's tasks, get() blocks as usual. Anywhere else it steps the pool. */
final class SteppedFuture<T> extends FutureTask<T> {
    volatile Task task; // null if it was wrapped in another Runnable
    private final Dispatcher dispatcher;
    private final Stepper stepper;
    private volatile boolean hasFailed;

    SteppedFuture(Callable<T> callable, Dispatcher dispatcher, Stepper stepper) {
        super(callable);
        this.dispatcher = dispatcher;
        this.stepper = stepper;
    }

    boolean belongsTo(Dispatcher other) {
        return dispatcher == other;
    }

    boolean hasFailed() {
        return hasFailed;
    }

    @Override
    protected void setException(Throwable thrown) {
        hasFailed = true;
        super.setException(thrown);
    }

    @Override
    public T get() throws InterruptedException, ExecutionException {
        Task caller = dispatcher.currentTask();
        if (caller == null) {
            stepper.stepUntil(this::isOver);
            if (!isDone()) {
                throw new IllegalStateException(explainLoss());
            }
            return super.get();
        }
        caller.awaited = this;
        try {
            return super.get();
        } finally {
            caller.awaited = null;
        }
    }

    @Override
    public T get(long timeout, TimeUnit unit)
        throws InterruptedException, ExecutionException, TimeoutException {
        if (dispatcher.currentTask() != null) {
            return super.get(timeout, unit);
        }
        stepper.stepUntil(this::isOver, unit.toNanos(timeout));
        if (!isDone()) {
            throw new TimeoutException(isOver() ? explainLoss() : stepper.explainWait());
        }
        return super.get();
    }

    /** A result counts once its thread is free, so that the caller's next task can have that. */
    private boolean isOver() {
        if (task == null || isCancelled()) {
            return isDone();
        }
        Task.Phase phase = task.phase;
        return phase == Task.Phase.LOST
            || (isDone() && (phase == Task.Phase.ENDED || dispatcher.isDiscarded()));
    }

    private String explainLoss() {
        return "This Future never completes, because " + task.id + " " + task.loss + ".";
    }
}
