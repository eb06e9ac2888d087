package steppool;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;

/**
 * Moves the clock: on request, until a condition holds, or while the pool's callers wait. Before
 * and after a step it lets the tasks come to rest, so that the result does not depend on timing.
 *
 * <p>`stepping` is held for a whole step, and is taken before the dispatcher's lock.
 */
final class Stepper {
    private static final long POLL_MILLIS = 1;
    private static final System.Logger LOG = System.getLogger("steppool");

    volatile boolean stepsWhileWaiting = true;

    private final Dispatcher dispatcher;
    private final Object stepping = new Threads.Brief();
    private final Set<Thread> callers = ConcurrentHashMap.newKeySet();
    private final AtomicInteger drivers = new AtomicInteger(); // threads in stepUntil
    private boolean hasLoggedDeadlock;

    Stepper(Dispatcher dispatcher) {
        this.dispatcher = dispatcher;
    }

    void start() {
        noteCaller();
        Thread watcher = new Thread(this::watchCallers, "steppool-stepper");
        watcher.setDaemon(true);
        watcher.start();
    }

    void noteCaller() {
        if (dispatcher.currentTask() == null) {
            callers.add(Thread.currentThread());
        }
    }

    void step(long steps) {
        requireOutsidePool();
        synchronized (stepping) {
            settle();
            for (long left = steps; left > 0;) {
                left -= advance(left);
            }
        }
    }

    /** @throws IllegalStateException in a deadlock, or when no task ends for too long */
    void stepUntil(BooleanSupplier condition) throws InterruptedException {
        requireOutsidePool();
        if (!drive(condition, dispatcher.patience.toNanos(), true)) {
            long millis = dispatcher.patience.toMillis();
            String stall = "No task has ended for " + millis + " ms; setPatience allows longer. ";
            throw new IllegalStateException((isDeadlocked() ? "" : stall) + explainWait());
        }
    }

    /** Gives up at once in a deadlock, since the rest of the time would change nothing. */
    boolean stepUntil(BooleanSupplier condition, long timeoutNanos) throws InterruptedException {
        return drive(condition, timeoutNanos, false);
    }

    String explainWait() {
        String tasks =
            dispatcher.activeTasks().stream().map(Task::describe).collect(Collectors.joining("\n"));
        if (isDeadlocked()) {
            return "Deadlock: every running task waits for another task of the same pool. Give the "
                + "awaited tasks a pool of their own, or do not block on them.\n" + tasks;
        }
        return tasks.isEmpty() ? "No task is running." : "These tasks are running:\n" + tasks;
    }

    private void requireOutsidePool() {
        if (dispatcher.currentTask() != null) {
            throw new IllegalStateException("A task cannot step its own pool.");
        }
    }

    /**
     * Only the time in which no step can be taken counts against the limit, so a slow machine does
     * not cause a time-out. Tasks that keep submitting others could then go on for ever, so a
     * limit that is not renewed by each step is exceeded by the patience at most.
     */
    private boolean drive(BooleanSupplier condition, long limitNanos, boolean isRenewed)
        throws InterruptedException {
        int weight = dispatcher.currentTask() == null ? 1 : 0;
        long start = System.nanoTime();
        long idleNanos = 0;
        drivers.addAndGet(weight);
        try {
            while (!condition.getAsBoolean()) {
                if (Thread.interrupted()) {
                    throw new InterruptedException();
                }
                if (!isRenewed
                    && System.nanoTime() - start - dispatcher.patience.toNanos() > limitNanos) {
                    break;
                }
                if (stepUnless(condition)) {
                    idleNanos = isRenewed ? 0 : idleNanos;
                } else if (condition.getAsBoolean() || idleNanos >= limitNanos || isDeadlocked()) {
                    break;
                } else {
                    idleNanos += sleep();
                }
            }
            return condition.getAsBoolean();
        } finally {
            drivers.addAndGet(-weight);
        }
    }

    private static long sleep() throws InterruptedException {
        long start = System.nanoTime();
        Thread.sleep(POLL_MILLIS);
        return System.nanoTime() - start;
    }

    /** Takes a step if that would end a task. Returns whether it did. */
    private boolean stepUnless(BooleanSupplier isNeedless) {
        if (dispatcher.currentTask() != null || !hasReturnedTask()) {
            return false;
        }
        synchronized (stepping) {
            settle();
            if (!hasReturnedTask() || isNeedless.getAsBoolean()) {
                return false;
            }
            advance(1);
            return true;
        }
    }

    /** Ends the tasks that have returned in one step. With none, it takes all the steps at once. */
    private long advance(long most) {
        List<Map<String, ?>> commands = new ArrayList<>();
        for (Task task : dispatcher.activeTasks()) {
            if (task.phase == Task.Phase.RETURNED) {
                commands.add(
                    Map.of("op", "completeTask", "taskId", task.id, "failed", task.hasFailed()));
            }
        }
        long steps = commands.isEmpty() ? most : 1;
        commands.add(Map.of("op", "step", "steps", steps));
        dispatcher.run(commands);
        settle();
        return steps;
    }

    private boolean hasReturnedTask() {
        return dispatcher.activeTasks().stream().anyMatch(
            task -> task.phase == Task.Phase.RETURNED);
    }

    /** A task may wake one that was seen at rest, so this looks until two rounds agree. */
    private void settle() {
        List<String> before = List.of();
        for (int round = 0; round <= before.size() + 1; round++) {
            List<String> now = new ArrayList<>();
            dispatcher.activeTasks().forEach(task -> now.add(task.awaitRest(dispatcher.patience)));
            if (now.equals(before)) {
                return;
            }
            before = now;
        }
    }

    private boolean allWaitForTasks() {
        List<Task> tasks = dispatcher.activeTasks();
        return !tasks.isEmpty() && tasks.stream().allMatch(task -> task.awaitedTask() != null);
    }

    private boolean isDeadlocked() {
        if (!allWaitForTasks()) {
            return false;
        }
        settle(); // an interrupt may be on its way
        return allWaitForTasks();
    }

    private boolean allCallersWait() {
        callers.removeIf(thread -> !thread.isAlive());
        return stepsWhileWaiting && drivers.get() == 0
            && callers.stream().allMatch(thread -> Threads.waitOf(thread) != null);
    }

    /** Serves waits that this client cannot see into, such as CompletableFuture.join(). */
    private void watchCallers() {
        try {
            while (!dispatcher.isTerminated()) {
                Thread.sleep(POLL_MILLIS);
                if (!dispatcher.hasQueuedTasks() && !dispatcher.isShutdown()) {
                    continue;
                }
                if (hasReturnedTask() && allCallersWait()) {
                    stepUnless(() -> !allCallersWait());
                } else if (!hasLoggedDeadlock && allWaitForTasks() && allCallersWait()
                    && isDeadlocked()) {
                    hasLoggedDeadlock = true;
                    LOG.log(System.Logger.Level.WARNING, explainWait());
                }
            }
        } catch (InterruptedException | RuntimeException cause) {
            if (!dispatcher.isDiscarded()) {
                LOG.log(System.Logger.Level.ERROR, "The pool no longer steps by itself.", cause);
            }
        }
    }
}
