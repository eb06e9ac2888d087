import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.sql.Connection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.locks.LockSupport;
import javax.sql.DataSource;

/** Runs a scenario's tasks in wall-clock time. A request with a negative number takes no time. */
final class Tasks {
    private static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();

    private final JsonObject scenario;
    private final Map<String, DataSource> resources = new HashMap<>();
    private final Map<String, ExecutorService> pools = new HashMap<>();
    private volatile long originNanos;

    Tasks(JsonObject scenario) {
        this.scenario = scenario;
        for (String name : scenario.getAsJsonObject("resources").keySet()) {
            resources.put(name, ConnectionPools.of(part("resources", name)));
        }
        for (String name : scenario.getAsJsonObject("pools").keySet()) {
            int size = part("pools", name).get("corePoolSize").getAsInt();
            pools.put(name, Executors.newFixedThreadPool(size));
        }
    }

    JsonObject part(String kind, String name) {
        return scenario.getAsJsonObject(kind).getAsJsonObject(name);
    }

    void startClock() {
        originNanos = System.nanoTime();
    }

    Void run(String task, int request) throws Exception {
        runSteps(part("tasks", task), request, Set.of("tasks." + task));
        return null;
    }

    /** {@code within} has the paths whose incidents slow these steps. */
    private void runSteps(JsonObject owner, int request, Set<String> within) throws Exception {
        for (JsonElement element : owner.getAsJsonArray("steps")) {
            JsonObject step = element.getAsJsonObject();
            if (step.has("waitMillis")) {
                sleep(nanos(step.getAsJsonObject("waitMillis"), request, within));
            } else if (step.has("computeMillis")) {
                spin(nanos(step.getAsJsonObject("computeMillis"), request, within));
            } else if (step.has("hold")) {
                hold(step, request, within);
            } else {
                call(step.get("call").getAsString(), step.get("copies").getAsInt(), request);
            }
        }
    }

    private void hold(JsonObject step, int request, Set<String> within) throws Exception {
        String resource = step.get("hold").getAsString();
        Set<String> inside = new HashSet<>(within);
        inside.add("resources." + resource);
        Connection connection = resources.get(resource).getConnection();
        try (connection) {
            runSteps(step, request, inside);
        }
    }

    private void call(String task, int copies, int request) throws Exception {
        ExecutorService pool = pools.get(part("tasks", task).get("pool").getAsString());
        Callable<Void> copy = () -> run(task, request);
        for (Future<Void> result : pool.invokeAll(Collections.nCopies(copies, copy))) {
            result.get();
        }
    }

    private long nanos(JsonObject sequence, int request, Set<String> within) {
        JsonArray values = sequence.getAsJsonArray("millis");
        double millis = request < 0 ? 0 : values.get(request % values.size()).getAsDouble();
        double now = (System.nanoTime() - originNanos) / 1e9;
        for (JsonElement element : scenario.getAsJsonArray("incidents")) {
            JsonObject incident = element.getAsJsonObject();
            double since = now - incident.get("atSeconds").getAsDouble();
            boolean isOn = since >= 0 && since < incident.get("seconds").getAsDouble();
            if (isOn && within.contains(incident.get("slow").getAsString())) {
                millis *= incident.get("factor").getAsDouble();
            }
        }
        return Math.round(millis * 1e6);
    }

    private static void sleep(long nanos) {
        long end = System.nanoTime() + nanos;
        while (System.nanoTime() < end) {
            LockSupport.parkNanos(end - System.nanoTime());
        }
    }

    private static void spin(long nanos) {
        long end = THREADS.getCurrentThreadCpuTime() + nanos;
        while (THREADS.getCurrentThreadCpuTime() < end) {
            Thread.onSpinWait();
        }
    }
}
