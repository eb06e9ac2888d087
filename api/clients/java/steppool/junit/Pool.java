package steppool.junit;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.extension.ExtendWith;
import steppool.PoolConfig;

/** Gives a parameter of type SteppedExecutor, ExecutorService or Executor a new pool. */
@Target(ElementType.PARAMETER)
@Retention(RetentionPolicy.RUNTIME)
@ExtendWith(SteppoolExtension.class)
public @interface Pool {
    int SAME_AS_CORE = -1;

    PoolConfig.Model model() default PoolConfig.Model.JDK;

    int core() default 1;

    int max() default SAME_AS_CORE;

    /** 0 is a SynchronousQueue. */
    int queue() default PoolConfig.UNBOUNDED;

    PoolConfig.Policy policy() default PoolConfig.Policy.ABORT;

    int keepAliveSteps() default 60;

    boolean allowCoreThreadTimeOut() default false;
}
