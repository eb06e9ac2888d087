import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;

/**
 * Runs scripts on real executors. Each line of the file that it is given is a command, as
 * field=value words under the API's names; op=create begins a script. For each it prints a line:
 * the result, the figures and the state.
 */
final class Driver {
    private static final int FINISH_STEPS = 10;
    private final VirtualTime time = new VirtualTime();
    private final Map<String, Task> tasks = new HashMap<>();
    private final RealExecutor real;
    private final RealExecutor.Methods pool;

    public static void main(String[] arguments) throws Exception {
        Driver driver = null;
        for (String line : Files.readAllLines(Path.of(arguments[0]))) {
            Map<String, String> command = new HashMap<>();
            for (String word : line.split(" ")) {
                command.put(word.split("=")[0], word.split("=")[1]);
            }
            if (command.get("op").equals("create")) {
                if (driver != null) {
                    driver.endThreads();
                }
                driver = new Driver(command);
            }
            Object result = driver.run(command);
            driver.time.settle();
            System.out.println(result + " " + driver.observe());
        }
    }

    private Driver(Map<String, String> config) throws ReflectiveOperationException {
        int core = number(config, "corePoolSize");
        int max = number(config, "maximumPoolSize");
        int keepAlive = number(config, "keepAliveSteps");
        int capacity = number(config, "queueCapacity");
        capacity = capacity < 0 ? Integer.MAX_VALUE : capacity;
        if (config.get("model").equals("TOMCAT")) {
            Queues.Tomcat queue = new Queues.Tomcat(capacity);
            var executor = new org.apache.tomcat.util.threads.ThreadPoolExecutor(
                core, max, keepAlive, NANOSECONDS, queue, time);
            queue.setParent(executor);
            real = new RealExecutor(executor);
        } else {
            BlockingQueue<Runnable> queue =
                capacity == 0 ? new Queues.HandOff() : new Queues.Linked(capacity);
            real = new RealExecutor(
                new ThreadPoolExecutor(core, max, keepAlive, NANOSECONDS, queue, time));
        }
        pool = real.methods;
        pool.allowCoreThreadTimeOut(flag(config, "allowCoreThreadTimeOut"));
        real.setPolicy(config.get("rejectionPolicy"));
    }

    private static int number(Map<String, String> command, String field) {
        return Integer.parseInt(command.get(field));
    }

    private static boolean flag(Map<String, String> command, String field) {
        return Boolean.parseBoolean(command.get(field));
    }

    private Object run(Map<String, String> command) throws ReflectiveOperationException {
        String id = command.get("taskId");
        switch (command.get("op")) {
            case "create":
                return true;
            case "submitTask":
                return submit(define(task(id), command));
            case "cancelTask":
                return pool.remove(task(id)) && task(id).future.cancel(false);
            case "completeTask":
                return task(id).runner instanceof PoolThread thread
                    && thread.endEarly(task(id), flag(command, "failed") ? "FAILED" : "COMPLETED");
            case "finish":
                finish();
                return true;
            case "step":
                return step(number(command, "steps"));
            case "prestartCoreThreads":
                return pool.prestartAllCoreThreads();
            case "configure":
                configure(command);
                return true;
            case "shutdown":
                boolean wasRunning = !pool.isShutdown();
                pool.shutdown();
                return wasRunning;
            case "shutdownNow":
                return pool.shutdownNow();
            default:
                throw new IllegalArgumentException(command.toString());
        }
    }

    private Task task(String id) {
        return tasks.computeIfAbsent(id, Task::new);
    }

    private Task define(Task task, Map<String, String> command) {
        task.durationSteps = flag(command, "open") ? Task.OPEN : number(command, "durationSteps");
        task.interruptible = flag(command, "interruptible");
        String[] ids = command.getOrDefault("waitsFor", "").split(",");
        task.awaited = Arrays.stream(ids).filter(id -> !id.isEmpty()).map(this::task).toList();
        return task;
    }

    /** Runs all that can run. A task that is left would hang in a real program. */
    private void finish() {
        while (!busyThreads().stream().allMatch(PoolThread::isWaiting)) {
            busyThreads().forEach(PoolThread::completeIfOpen);
            step(FINISH_STEPS);
        }
    }

    private List<PoolThread> busyThreads() {
        return time.threadsIn(PoolThread.Phase.BUSY);
    }

    /** execute() returns nothing, so the result is read from what became of the task. */
    private String submit(Task task) {
        List<String> queuedBefore = real.queuedIds();
        boolean hadIdleThread = !time.threadsIn(PoolThread.Phase.IDLE).isEmpty();
        int sizeBefore = pool.getPoolSize();
        try {
            pool.execute(task);
        } catch (RejectedExecutionException rejection) {
            task.future.cancel(false); // the caller has the exception, and waits for nothing
            return "REJECTED";
        }
        if (hadIdleThread && pool.getPoolSize() == sizeBefore) {
            // Until the waiter that the queue chose has woken, it looks like one at rest.
            VirtualTime.await(() -> task.runner != null);
        }
        time.settle();
        if (task.runner != null) {
            return task.runner instanceof PoolThread ? "STARTED:" + task.runner.getName()
                                                     : "CALLER_RAN";
        }
        List<String> queued = real.queuedIds();
        if (!queued.contains(task.toString())) {
            return "DISCARDED";
        }
        return queued.containsAll(queuedBefore) ? "QUEUED"
                                                : "QUEUED:DROPPED:" + queuedBefore.get(0);
    }

    private List<String> step(int steps) {
        List<String> events = new ArrayList<>();
        for (int i = 0; i < steps && !pool.isTerminated(); i++) {
            events.addAll(time.step());
        }
        return events;
    }

    /** Calls the setters of the fields given, in the order that docs/models.md states. */
    private void configure(Map<String, String> patch) throws ReflectiveOperationException {
        String core = "corePoolSize";
        String max = "maximumPoolSize";
        String keepAlive = "keepAliveSteps";
        String timeOut = "allowCoreThreadTimeOut";
        boolean coreFirst = patch.containsKey(max) && number(patch, max) < pool.getCorePoolSize();
        List<String> order = new ArrayList<>(coreFirst ? List.of(core, max) : List.of(max, core));
        order.addAll(
            flag(patch, timeOut) ? List.of(keepAlive, timeOut) : List.of(timeOut, keepAlive));
        order.add("rejectionPolicy");
        order.retainAll(patch.keySet());
        for (String field : order) {
            if (field.equals(core)) {
                pool.setCorePoolSize(number(patch, core));
            } else if (field.equals(max)) {
                pool.setMaximumPoolSize(number(patch, max));
            } else if (field.equals(keepAlive)) {
                pool.setKeepAliveTime(number(patch, keepAlive), NANOSECONDS);
            } else if (field.equals(timeOut)) {
                pool.allowCoreThreadTimeOut(flag(patch, timeOut));
            } else {
                real.setPolicy(patch.get(field));
            }
            time.settle();
        }
    }

    private String observe() throws ReflectiveOperationException {
        String running = pool.isShutdown() ? "SHUTTING_DOWN" : "RUNNING";
        List<String> state = new ArrayList<>();
        state.add("EXECUTOR:" + (pool.isTerminated() ? "TERMINATED" : running));
        time.liveThreads().forEach(thread -> state.add(thread.describe()));
        real.queuedIds().forEach(id -> state.add("QUEUED:" + id));
        return "step=" + time.now() + " ctl=" + real.ctl() + " size=" + pool.getPoolSize()
            + " active=" + pool.getActiveCount() + " largest=" + pool.getLargestPoolSize()
            + " finished=" + pool.getCompletedTaskCount() + " " + state;
    }

    private void endThreads() {
        pool.shutdownNow();
        tasks.values().forEach(task -> task.future.cancel(false));
        time.settle();
        finish();
    }
}
