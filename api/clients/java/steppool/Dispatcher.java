package steppool;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicReference;

/**
 * Sends commands to the server, and does what their events say: each of the pool's threads is a
 * real one, and runs the tasks that the pool starts on it.
 *
 * <p>`lock` guards the server's executor and the collections here. No task's code runs under it.
 */
final class Dispatcher {
    volatile Duration patience = Duration.ofSeconds(10);

    private final RemotePool remote;
    private final Object lock = new Threads.Brief();
    private final Map<String, Task> queued = new HashMap<>();
    private final Map<String, Task> active = new LinkedHashMap<>(); // those that hold a thread
    private final Map<String, ExecutorService> threads = new HashMap<>();
    private final ThreadLocal<Task> current = new ThreadLocal<>();
    private final AtomicReference<AssertionError> failedAssertion = new AtomicReference<>();
    private long submitted;
    private volatile String runState = "RUNNING";
    private volatile boolean isDiscarded;

    Dispatcher(RemotePool remote) {
        this.remote = remote;
    }

    /** The task of this pool that the calling thread is in, or null. */
    Task currentTask() {
        return current.get();
    }

    List<Task> activeTasks() {
        synchronized (lock) {
            return List.copyOf(active.values());
        }
    }

    boolean hasQueuedTasks() {
        synchronized (lock) {
            return !queued.isEmpty();
        }
    }

    boolean isShutdown() {
        return !runState.equals("RUNNING");
    }

    boolean isTerminated() {
        return runState.equals("TERMINATED");
    }

    boolean isDiscarded() {
        return isDiscarded;
    }

    void execute(Runnable code) {
        List<Runnable> starts = new ArrayList<>();
        Json result;
        synchronized (lock) {
            if (isDiscarded) {
                throw new RejectedExecutionException("The executor was discarded.");
            }
            Task task = new Task("task-" + ++submitted, code);
            if (code instanceof SteppedFuture<?> future && future.belongsTo(this)) {
                future.task = task;
            }
            // Only its own code can say whether an interrupt ends it.
            var submit =
                Map.of("op", "submitTask", "taskId", task.id, "open", true, "interruptible", false);
            Json reply = remote.run(List.of(submit));
            queued.put(task.id, task);
            result = follow(reply, starts);
        }
        starts.forEach(Runnable::run);
        String outcome = result.get("outcome").text();
        if (outcome.equals("REJECTED")) {
            throw new RejectedExecutionException(result.get("rejection").get("detail").text());
        }
        if (outcome.equals("CALLER_RAN")) {
            code.run();
        }
    }

    /** Returns the last command's result, once the tasks that they started have come to rest. */
    Json run(List<Map<String, ?>> commands) {
        List<Runnable> starts = new ArrayList<>();
        Json result;
        synchronized (lock) {
            result = follow(remote.run(commands), starts);
        }
        starts.forEach(Runnable::run);
        return result;
    }

    List<Runnable> shutdownNow() {
        synchronized (lock) {
            Map<String, Task> before = Map.copyOf(queued);
            Json drained = run(List.of(Map.of("op", "shutdownNow"))).get("result");
            active.values().forEach(Task::interrupt);
            List<Runnable> unrun = new ArrayList<>();
            drained.items().forEach(id -> unrun.add(before.get(id.text()).code));
            return unrun;
        }
    }

    void discard() {
        synchronized (lock) {
            if (isDiscarded) {
                return;
            }
            isDiscarded = true;
            runState = "TERMINATED";
            queued.values().forEach(task -> task.lose("was queued in a discarded executor"));
            active.values().forEach(Task::interrupt);
            threads.values().forEach(ExecutorService::shutdown);
            queued.clear();
            active.clear();
            remote.delete();
        }
        if (failedAssertion.get() != null) {
            throw failedAssertion.get();
        }
    }

    private Json follow(Json reply, List<Runnable> starts) {
        if (reply.get("truncated").text() != null) {
            throw new IllegalStateException("One command caused more events than a reply holds.");
        }
        for (Json event : reply.get("events").items()) {
            follow(event.get("type").text(), event, starts);
        }
        List<Json> results = reply.get("results").items();
        return results.get(results.size() - 1);
    }

    private void follow(String type, Json event, List<Runnable> starts) {
        String id = event.get("taskId").text();
        String threadName = event.get("threadName").text();
        switch (type) {
            case "STARTED":
                starts.add(assign(queued.remove(id), threadName));
                break;
            case "COMPLETED", "FAILED":
                active.remove(id).phase = Task.Phase.ENDED;
                break;
            case "REJECTED", "CALLER_RAN":
                queued.remove(id).phase = Task.Phase.ENDED;
                break;
            case "DISCARDED", "DROPPED":
                queued.remove(id).lose("was thrown away by the rejection policy");
                break;
            case "DRAINED":
                queued.remove(id).lose("was drained by shutdownNow");
                break;
            case "REMOVED":
                threads.computeIfPresent(threadName, Dispatcher::endThread);
                break;
            case "RUN_STATE":
                runState = event.get("runState").text();
                break;
            default:
                break;
        }
    }

    private static ExecutorService endThread(String name, ExecutorService thread) {
        thread.shutdown();
        return null;
    }

    private static ExecutorService newThread(String name) {
        return Executors.newSingleThreadExecutor(loop -> {
            Thread thread = new Thread(loop, name);
            thread.setDaemon(true);
            return thread;
        });
    }

    /** Returns what starts the task. Tasks start one after another, so that they do not race. */
    private Runnable assign(Task task, String threadName) {
        ExecutorService thread = threads.computeIfAbsent(threadName, Dispatcher::newThread);
        task.phase = Task.Phase.STARTED;
        active.put(task.id, task);
        return () -> {
            thread.execute(() -> {
                current.set(task);
                task.run(this::report);
            });
            task.awaitRest(patience);
        };
    }

    private void report(Throwable uncaught) {
        if (uncaught instanceof AssertionError failure) {
            failedAssertion.compareAndSet(null, failure);
        }
        Thread thread = Thread.currentThread();
        thread.getUncaughtExceptionHandler().uncaughtException(thread, uncaught);
    }
}
