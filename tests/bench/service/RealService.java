import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.sql.SQLTransientConnectionException;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.apache.catalina.Context;
import org.apache.catalina.connector.Connector;
import org.apache.catalina.core.StandardThreadExecutor;
import org.apache.catalina.startup.Tomcat;
import org.apache.catalina.valves.AccessLogValve;

/**
 * Serves a scenario's tasks from an embedded Tomcat, whose executor is the pool "http".
 *
 * <p>Arguments: a folder for Tomcat and its access.log, and the log's pattern. The first line of
 * input is the scenario; then it prints its port. The second line starts the scenario's clock, and
 * the end of the input stops the process. GET /TASK runs that task for the request whose number is
 * in the header Request-Number.
 */
public final class RealService {
    private static final String UNLOGGED = "unlogged";

    private static final class TaskServlet extends HttpServlet {
        private final Tasks tasks;

        TaskServlet(Tasks tasks) {
            this.tasks = tasks;
        }

        @Override
        protected void doGet(HttpServletRequest request, HttpServletResponse response) {
            int number = request.getIntHeader("Request-Number");
            if (number < 0) {
                request.setAttribute(UNLOGGED, true);
            }
            try {
                tasks.run(request.getRequestURI().substring(1), number);
            } catch (SQLTransientConnectionException timedOut) {
                response.setStatus(HttpServletResponse.SC_SERVICE_UNAVAILABLE);
            } catch (Exception unexpected) {
                throw new IllegalStateException(unexpected);
            }
        }
    }

    private static StandardThreadExecutor executorOf(JsonObject pool) {
        StandardThreadExecutor executor = new StandardThreadExecutor();
        executor.setName("http");
        executor.setMinSpareThreads(pool.get("corePoolSize").getAsInt());
        executor.setMaxThreads(pool.get("maximumPoolSize").getAsInt());
        if (pool.has("queueCapacity")) {
            executor.setMaxQueueSize(pool.get("queueCapacity").getAsInt());
        }
        return executor;
    }

    private static AccessLogValve accessLog(String folder, String pattern) {
        AccessLogValve log = new AccessLogValve();
        log.setDirectory(folder);
        log.setPrefix("access.log");
        log.setPattern(pattern);
        log.setRotatable(false);
        log.setBuffered(false);
        log.setConditionUnless(UNLOGGED);
        return log;
    }

    private static int serve(Tasks tasks, String folder, String logPattern) throws Exception {
        Tomcat tomcat = new Tomcat();
        tomcat.setBaseDir(folder);
        tomcat.setPort(0);
        StandardThreadExecutor executor = executorOf(tasks.part("pools", "http"));
        tomcat.getService().addExecutor(executor);
        Connector connector = tomcat.getConnector();
        connector.setProperty("address", "127.0.0.1");
        connector.getProtocolHandler().setExecutor(executor);
        Context context = tomcat.addContext("", null);
        context.getPipeline().addValve(accessLog(folder, logPattern));
        Tomcat.addServlet(context, "tasks", new TaskServlet(tasks)).addMapping("/*");
        tomcat.start();
        return connector.getLocalPort();
    }

    public static void main(String[] arguments) throws Exception {
        Logger.getLogger("").setLevel(Level.SEVERE); // each rejection would log a stack trace
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in));
        Tasks tasks = new Tasks(JsonParser.parseString(input.readLine()).getAsJsonObject());
        System.out.println(serve(tasks, arguments[0], arguments[1]));
        while (input.readLine() != null) {
            tasks.startClock();
        }
        Runtime.getRuntime().halt(0); // a deadlocked pool would never stop
    }
}
