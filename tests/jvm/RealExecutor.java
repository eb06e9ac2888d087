import java.lang.reflect.Field;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Either real executor. Tomcat's is a copy of the JDK's class, with the same methods and policies
 * but no common type, so this reaches them by name.
 */
final class RealExecutor {
    interface Methods extends ExecutorService {
        BlockingQueue<Runnable> getQueue();
        boolean remove(Runnable task);
        int prestartAllCoreThreads();
        int getCorePoolSize();
        int getPoolSize();
        int getActiveCount();
        int getLargestPoolSize();
        long getCompletedTaskCount();
        void setCorePoolSize(int size);
        void setMaximumPoolSize(int size);
        void setKeepAliveTime(long time, TimeUnit unit);
        void allowCoreThreadTimeOut(boolean allowed);
    }

    private static final Map<String, String> POLICY_CLASSES =
        Map.of("ABORT", "AbortPolicy", "DISCARD", "DiscardPolicy", "CALLER_RUNS",
            "CallerRunsPolicy", "DISCARD_OLDEST", "DiscardOldestPolicy");

    final Methods methods;
    private final Object executor;

    RealExecutor(Object executor) {
        this.executor = executor;
        InvocationHandler forward = (proxy, method, arguments) -> {
            try {
                return executor.getClass()
                    .getMethod(method.getName(), method.getParameterTypes())
                    .invoke(executor, arguments);
            } catch (InvocationTargetException thrown) {
                throw thrown.getCause();
            }
        };
        methods = (Methods) Proxy.newProxyInstance(
            Methods.class.getClassLoader(), new Class<?>[] {Methods.class}, forward);
    }

    void setPolicy(String name) throws ReflectiveOperationException {
        Class<?> type = executor.getClass();
        Class<?> policy = Class.forName(type.getName() + "$" + POLICY_CLASSES.get(name));
        Method setter = type.getMethod("setRejectedExecutionHandler", policy.getInterfaces());
        setter.invoke(executor, policy.getConstructor().newInstance());
    }

    /** The private control word, which needs --add-opens for java.util.concurrent. */
    int ctl() throws ReflectiveOperationException {
        Field ctl = executor.getClass().getDeclaredField("ctl");
        ctl.setAccessible(true);
        return ((AtomicInteger) ctl.get(executor)).get();
    }

    List<String> queuedIds() {
        return methods.getQueue().stream().map(Object::toString).toList();
    }
}
