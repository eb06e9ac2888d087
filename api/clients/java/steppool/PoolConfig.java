package steppool;

import java.util.HashMap;
import java.util.Map;

/** A pool's settings. It is immutable, and the server checks it when it makes the pool. */
public final class PoolConfig {
    public enum Model { JDK, TOMCAT }

    public enum Policy { ABORT, DISCARD, CALLER_RUNS, DISCARD_OLDEST }

    public static final int UNBOUNDED = -1;

    final Map<String, Object> settings;

    private PoolConfig(Map<String, Object> settings) {
        this.settings = settings;
    }

    /** A JDK pool with an unbounded queue, which aborts, and keeps idle threads for 60 steps. */
    public static PoolConfig of(int corePoolSize, int maximumPoolSize) {
        return new PoolConfig(Map.of(
            "model", Model.JDK, "corePoolSize", corePoolSize, "maximumPoolSize", maximumPoolSize));
    }

    public PoolConfig model(Model model) {
        return with("model", model);
    }

    /** 0 is a SynchronousQueue. */
    public PoolConfig queueCapacity(int capacity) {
        return with("queueCapacity", capacity);
    }

    public PoolConfig rejectionPolicy(Policy policy) {
        return with("rejectionPolicy", policy);
    }

    public PoolConfig keepAliveSteps(int steps) {
        return with("keepAliveSteps", steps);
    }

    public PoolConfig allowCoreThreadTimeOut(boolean allowed) {
        return with("allowCoreThreadTimeOut", allowed);
    }

    private PoolConfig with(String name, Object value) {
        var changed = new HashMap<>(settings);
        changed.put(name, value);
        return new PoolConfig(changed);
    }
}
