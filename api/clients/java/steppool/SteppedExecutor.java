package steppool;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.AbstractExecutorService;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.concurrent.RunnableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/**
 * An ExecutorService for tests, in which a live steppool executor decides what starts, queues or
 * is rejected. Any thread may use it.
 *
 * <p>A task runs on a real thread when the pool starts it, and the call that started it returns
 * once the task has returned or waits. The task then keeps its thread until the first step after
 * its return. So quick tasks fill a pool, in the same way on every run.
 *
 * <p>The clock moves in {@link #step}, {@link #runUntilIdle}, {@link #awaitTermination} and a
 * future's get(), and {@link #setStepsWhileWaiting while the test waits} in any other way.
 */
public final class SteppedExecutor extends AbstractExecutorService implements AutoCloseable {
    private final RemotePool remote;
    private final Dispatcher dispatcher;
    private final Stepper stepper;
    private final Consumer<SteppedExecutor> onDiscard;

    SteppedExecutor(RemotePool remote, Consumer<SteppedExecutor> onDiscard) {
        this.remote = remote;
        this.onDiscard = onDiscard;
        dispatcher = new Dispatcher(remote);
        stepper = new Stepper(dispatcher);
        stepper.start();
    }

    // What the code under test uses

    /** An exception goes to the thread's handler of uncaught ones, and the thread lives on. */
    @Override
    public void execute(Runnable code) {
        stepper.noteCaller();
        dispatcher.execute(Objects.requireNonNull(code));
    }

    @Override
    public void shutdown() {
        if (!isShutdown()) {
            dispatcher.run(List.of(Map.of("op", "shutdown")));
        }
    }

    @Override
    public List<Runnable> shutdownNow() {
        return isTerminated() ? List.of() : dispatcher.shutdownNow();
    }

    @Override
    public boolean isShutdown() {
        return dispatcher.isShutdown();
    }

    @Override
    public boolean isTerminated() {
        return dispatcher.isTerminated();
    }

    @Override
    public boolean awaitTermination(long timeout, TimeUnit unit) throws InterruptedException {
        return stepper.stepUntil(this::isTerminated, unit.toNanos(timeout));
    }

    /** Shuts down and runs the remaining tasks, as ExecutorService does from Java 19 on. */
    @Override
    public void close() {
        shutdown();
        try {
            stepper.stepUntil(this::isTerminated);
        } catch (InterruptedException interrupt) {
            shutdownNow();
            Thread.currentThread().interrupt();
        }
    }

    @Override
    protected <T> RunnableFuture<T> newTaskFor(Callable<T> callable) {
        return new SteppedFuture<>(callable, dispatcher, stepper);
    }

    @Override
    protected <T> RunnableFuture<T> newTaskFor(Runnable code, T result) {
        return newTaskFor(Executors.callable(code, result));
    }

    // What the test uses

    /** Frees the threads of the tasks that have returned, and starts queued tasks on them. */
    public void step() {
        step(1);
    }

    public void step(long steps) {
        if (steps < 0) {
            throw new IllegalArgumentException("steps must be 0 or more; got " + steps + ".");
        }
        stepper.step(steps);
    }

    /**
     * Steps until no task is running or queued.
     *
     * @throws IllegalStateException in a deadlock, or past the patience; it names the tasks
     */
    public void runUntilIdle() throws InterruptedException {
        stepper.stepUntil(() -> dispatcher.activeTasks().isEmpty() && !dispatcher.hasQueuedTasks());
    }

    /**
     * By default the pool steps while the thread that made it and all that submitted to it wait or
     * sleep, so that join() and latches work. Turn that off if the test waits for something else,
     * such as an HTTP reply, while the pool should stay full.
     */
    public void setStepsWhileWaiting(boolean steps) {
        stepper.stepsWhileWaiting = steps;
    }

    /** How long, in real time, a task may take before the pool gives up on it. By default 10 s. */
    public void setPatience(Duration patience) {
        dispatcher.patience = Objects.requireNonNull(patience);
    }

    public void resize(int corePoolSize, int maximumPoolSize) {
        dispatcher.run(List.of(Map.of(
            "op", "configure", "corePoolSize", corePoolSize, "maximumPoolSize", maximumPoolSize)));
    }

    public int prestartAllCoreThreads() {
        return (int) dispatcher.run(List.of(Map.of("op", "prestartCoreThreads")))
            .get("result")
            .number();
    }

    /** Its id on the server. Other clients may read it, but not change it. */
    public String id() {
        return remote.id;
    }

    public long getPoolSize() {
        return stat("poolSize");
    }

    public long getActiveCount() {
        return stat("activeCount");
    }

    public long getQueueSize() {
        return stat("queueSize");
    }

    /** A figure of the executor's stats, such as completed, failed or rejected. */
    public long stat(String name) {
        Json figure = Json.parse(remote.read("")).get("stats").get(name);
        if (figure.text() == null && !name.equals("failed")) { // that one is absent while it is 0
            throw new IllegalArgumentException(name + " is not among the executor's stats.");
        }
        return figure.text() == null ? 0 : figure.number();
    }

    /** Lines such as THREAD:worker-1:RUNNING:task-1:OPEN and QUEUED:task-2. */
    public List<String> state() {
        return Json.parse(remote.read("/state"))
            .get("result")
            .items()
            .stream()
            .map(Json::text)
            .toList();
    }

    /** JSON that rebuilds this executor on any server. */
    public String export() {
        return remote.read("/commands").strip();
    }

    /**
     * Interrupts the running tasks, and deletes the executor from the server.
     *
     * @throws AssertionError if one was thrown in a task that has no future to report it
     */
    public void discard() {
        onDiscard.accept(this);
        dispatcher.discard();
    }
}
