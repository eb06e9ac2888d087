import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assertions.fail;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectClass;

import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.RejectedExecutionException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.platform.engine.reporting.ReportEntry;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import steppool.PoolConfig;
import steppool.SteppedExecutor;
import steppool.Steppool;
import steppool.junit.Pool;
import steppool.junit.SteppoolExtension;

/** The server, its errors, and the JUnit extension. */
@ExtendWith(SteppoolExtension.class)
class SteppoolTest {
    private static final Runnable NOTHING = () -> {};

    private static int post(String url, String body) throws Exception {
        var request =
            HttpRequest.newBuilder(URI.create(url)).POST(HttpRequest.BodyPublishers.ofString(body));
        return HttpClient.newHttpClient()
            .send(request.build(), HttpResponse.BodyHandlers.discarding())
            .statusCode();
    }

    @Test
    void badSettingsNameTheirField(Steppool server, @Pool SteppedExecutor pool) {
        var type = IllegalArgumentException.class;
        SteppedExecutorTest.assertFails(
            type, "maximumPoolSize", () -> server.newExecutor(PoolConfig.of(2, 1)));
        SteppedExecutorTest.assertFails(type, "corePoolSize", () -> pool.resize(-1, 1));
        SteppedExecutorTest.assertFails(type, "colour", () -> pool.stat("colour"));
        assertEquals(1, pool.prestartAllCoreThreads());
    }

    @Test
    void aMissingBinarySaysWhatToSet() {
        SteppedExecutorTest.assertFails(
            UncheckedIOException.class, "-Dsteppool.binary", () -> Steppool.start("build/absent"));
    }

    @Test
    void aChangeByAnotherClientIsNoticed(Steppool server, @Pool SteppedExecutor pool)
        throws Exception {
        assertEquals(200, post(server.url() + "/executors/" + pool.id() + "/step", ""));
        SteppedExecutorTest.assertFails(IllegalStateException.class, "Another client", pool::step);
    }

    @Test
    void closingAConnectionDiscardsItsExecutors(Steppool server) throws Exception {
        SteppedExecutor pool;
        try (Steppool connection = Steppool.connect(server.url() + "/", null)) {
            pool = connection.newExecutor(PoolConfig.of(1, 1));
            pool.execute(NOTHING);
            assertEquals(201, post(server.url() + "/executors", pool.export()));
        }
        assertEquals(404, post(server.url() + "/executors/" + pool.id() + "/step", ""));
        SteppedExecutorTest.assertFails(
            RejectedExecutionException.class, "discarded", () -> pool.execute(NOTHING));
    }

    /** Its name keeps it out of the main run. */
    static class Failing {
        static SteppedExecutor used;

        @Test
        void fails(@Pool SteppedExecutor pool) {
            used = pool;
            pool.execute(NOTHING);
            fail();
        }
    }

    @Test
    void aFailedTestReportsItsPoolAndDiscardsIt() {
        List<String> exports = new ArrayList<>();
        var request =
            LauncherDiscoveryRequestBuilder.request().selectors(selectClass(Failing.class));
        LauncherFactory.create().execute(request.build(), new TestExecutionListener() {
            @Override
            public void reportingEntryPublished(TestIdentifier test, ReportEntry entry) {
                exports.add(entry.getKeyValuePairs().get("steppool.export"));
            }
        });
        assertEquals(1, exports.size());
        assertTrue(exports.get(0).contains("\"taskId\":\"task-1\",\"open\":true"), exports.get(0));
        assertTrue(Failing.used.isTerminated());
    }
}
