package steppool;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.lang.management.ThreadMXBean;
import java.util.concurrent.locks.LockSupport;

/** Tells whether another thread waits for something, or will go on by itself. */
final class Threads {
    /** This client's own locks and pauses. They are brief, so a thread in one does not wait. */
    static final class Brief {}

    private static final ThreadMXBean JVM = ManagementFactory.getThreadMXBean();
    private static final Brief PAUSE = new Brief();
    private static final long PAUSE_NANOS = 100_000;

    private Threads() {}

    static void pause() {
        LockSupport.parkNanos(PAUSE, PAUSE_NANOS);
    }

    /** Names what the thread waits for, or returns null if it does not wait. */
    static String waitOf(Thread thread) {
        if (thread.getState() == Thread.State.RUNNABLE) {
            return null;
        }
        ThreadInfo info = look(thread);
        if (seemsToWait(thread, info) && isParked(info)) {
            info = parkAgain(thread, info.getWaitedCount());
        }
        return seemsToWait(thread, info) ? String.valueOf(info.getLockName()) : null;
    }

    @SuppressWarnings("deprecation") // threadId() needs Java 19
    private static ThreadInfo look(Thread thread) {
        return JVM.getThreadInfo(thread.getId(), 1);
    }

    private static boolean isParked(ThreadInfo info) {
        StackTraceElement[] stack = info.getStackTrace();
        return stack.length > 0 && stack[0].getMethodName().equals("park");
    }

    /**
     * A thread that was released reads as parked until it gets a core. Parking allows spurious
     * wake-ups, so this causes one: the thread checks its condition, and parks again or goes on.
     */
    private static ThreadInfo parkAgain(Thread thread, long waitedCount) {
        LockSupport.unpark(thread);
        ThreadInfo info;
        do {
            pause();
            info = look(thread);
        } while (
            seemsToWait(thread, info) && isParked(info) && info.getWaitedCount() == waitedCount);
        return info;
    }

    private static boolean seemsToWait(Thread thread, ThreadInfo info) {
        if (info == null || info.getThreadState() == Thread.State.RUNNABLE) {
            return false;
        }
        if (String.valueOf(info.getLockName()).startsWith(Brief.class.getName())) {
            return false;
        }
        boolean isBlocked = info.getThreadState() == Thread.State.BLOCKED;
        if (info.getLockOwnerId() < 0) {
            return !isBlocked && !thread.isInterrupted();
        }
        return !mayRelease(info.getLockOwnerId());
    }

    @SuppressWarnings("deprecation")
    private static boolean mayRelease(long ownerId) {
        ThreadInfo owner = JVM.getThreadInfo(ownerId);
        return ownerId != Thread.currentThread().getId() && owner != null
            && owner.getThreadState() == Thread.State.RUNNABLE;
    }
}
