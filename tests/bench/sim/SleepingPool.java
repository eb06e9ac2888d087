import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.util.Arrays;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/**
 * Plays tasks that only sleep through a real ThreadPoolExecutor, in wall-clock time.
 *
 * <p>Arguments: core size, maximum size, queue capacity, keep-alive in ms. Each line of input is a
 * task's arrival and duration. Each line of output is its real wait and duration, which are -1 if
 * it was rejected. All are in microseconds.
 */
public final class SleepingPool {
    private static final class Sleeper implements Runnable {
        private final long dueMicros;
        private final long durationMicros;
        private long arrivedMicros;
        private long waitedMicros = -1;
        private long sleptMicros = -1;

        Sleeper(String line) {
            String[] words = line.split(" ");
            dueMicros = Long.parseLong(words[0]);
            durationMicros = Long.parseLong(words[1]);
        }

        @Override
        public void run() {
            long started = nowMicros();
            sleepUntil(started + durationMicros);
            waitedMicros = started - arrivedMicros;
            sleptMicros = nowMicros() - started;
        }
    }

    private static long nowMicros() {
        return System.nanoTime() / 1000;
    }

    private static void sleepUntil(long micros) {
        while (nowMicros() < micros) {
            LockSupport.parkNanos((micros - nowMicros()) * 1000);
        }
    }

    private static BlockingQueue<Runnable> queueOf(int capacity) {
        if (capacity == 0) {
            return new SynchronousQueue<>();
        }
        return new LinkedBlockingQueue<>(capacity < 0 ? Integer.MAX_VALUE : capacity);
    }

    public static void main(String[] arguments) throws InterruptedException {
        int[] settings = Arrays.stream(arguments).mapToInt(Integer::parseInt).toArray();
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in));
        Sleeper[] tasks = input.lines().map(Sleeper::new).toArray(Sleeper[] ::new);
        ThreadPoolExecutor pool = new ThreadPoolExecutor(settings[0], settings[1], settings[3],
            TimeUnit.MILLISECONDS, queueOf(settings[2]), new ThreadPoolExecutor.DiscardPolicy());

        long origin = nowMicros();
        for (Sleeper task : tasks) {
            sleepUntil(origin + task.dueMicros);
            task.arrivedMicros = nowMicros();
            pool.execute(task);
        }
        pool.shutdown();
        pool.awaitTermination(1, TimeUnit.HOURS);
        for (Sleeper task : tasks) {
            System.out.printf("%d %d%n", task.waitedMicros, task.sleptMicros);
        }
    }
}
