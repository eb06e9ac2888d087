package steppool.junit;

import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ExtensionContext.Namespace;
import org.junit.jupiter.api.extension.ExtensionContext.Store.CloseableResource;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;
import steppool.PoolConfig;
import steppool.SteppedExecutor;
import steppool.Steppool;

/**
 * Resolves parameters that have {@link Pool}, and those of type Steppool. All tests share one
 * server, from {@link Steppool#open}. A pool is discarded after its test, and if that failed, the
 * pool's export goes into the test's report.
 */
public final class SteppoolExtension implements ParameterResolver {
    private static final Namespace NAMESPACE = Namespace.create(SteppoolExtension.class);

    private record Server(Steppool steppool) implements CloseableResource {
        @Override
        public void close() {
            steppool.close();
        }
    }

    @Override
    public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
        return parameter.isAnnotated(Pool.class)
            || parameter.getParameter().getType() == Steppool.class;
    }

    @Override
    public Object resolveParameter(ParameterContext parameter, ExtensionContext context) {
        Steppool server = context.getRoot()
                              .getStore(NAMESPACE)
                              .getOrComputeIfAbsent(
                                  Server.class, key -> new Server(Steppool.open()), Server.class)
                              .steppool();
        if (!parameter.isAnnotated(Pool.class)) {
            return server;
        }
        SteppedExecutor pool =
            server.newExecutor(config(parameter.findAnnotation(Pool.class).orElseThrow()));
        context.getStore(NAMESPACE).put(pool, (CloseableResource) () -> discard(pool, context));
        return pool;
    }

    private static PoolConfig config(Pool pool) {
        int max = pool.max() == Pool.SAME_AS_CORE ? Math.max(pool.core(), 1) : pool.max();
        return PoolConfig.of(pool.core(), max)
            .model(pool.model())
            .queueCapacity(pool.queue())
            .rejectionPolicy(pool.policy())
            .keepAliveSteps(pool.keepAliveSteps())
            .allowCoreThreadTimeOut(pool.allowCoreThreadTimeOut());
    }

    private static void discard(SteppedExecutor pool, ExtensionContext context) {
        try {
            if (context.getExecutionException().isPresent()) {
                context.publishReportEntry("steppool.export", pool.export());
            }
        } finally {
            pool.discard();
        }
    }
}
