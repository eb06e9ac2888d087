// An integration test against steppool, with the JDK alone. Replies are compact JSON, so matching
// text is enough here; in your project, use its JSON library and test framework.
//
// Run it with: SERVER_BINARY=build/steppool java tests/examples/PoolTest.java

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;

public class PoolTest {
    private final HttpClient http =
        HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final String url;

    PoolTest(String url) {
        this.url = url;
    }

    public static void main(String[] arguments) throws Exception {
        String binary = System.getenv().getOrDefault("SERVER_BINARY", "steppool");
        Process server = new ProcessBuilder(binary, "--port", "0")
                             .redirectError(ProcessBuilder.Redirect.INHERIT)
                             .start();
        try {
            var test = new PoolTest(server.inputReader().readLine().replace("listening on ", ""));
            test.poolGrowsOnlyOnceItsQueueIsFull();
            test.retriedStepRunsOnce();
            System.out.println("2 tests passed");
        } finally {
            server.destroy();
            server.waitFor();
        }
    }

    void poolGrowsOnlyOnceItsQueueIsFull() throws Exception {
        String config = "{'model':'JDK','corePoolSize':1,'maximumPoolSize':2,'queueCapacity':1}";
        expect(call("PUT", "/executors/burst", config), 201, "'poolSize':0");

        String[] results = {"STARTED:worker-1", "QUEUED", "STARTED:worker-2", "REJECTED"};
        for (String result : results) {
            var reply = call("POST", "/executors/burst/tasks", "{'durationSteps':10}");
            expect(reply, 200, "'result':'" + result + "'");
        }

        // The second thread lives on for the 60 steps of the default keep-alive.
        expect(call("POST", "/executors/burst/step", "{'steps':69}"), 200, "'step':69,");
        expect(call("POST", "/executors/burst/step", ""), 200, "'result':['REMOVED:worker-2']");
    }

    void retriedStepRunsOnce() throws Exception {
        var created = call("PUT", "/executors/retry", "{'corePoolSize':1}");
        String etag = created.headers().firstValue("ETag").orElseThrow();

        expect(call("POST", "/executors/retry/step", "", "If-Match", etag), 200, "'step':1,");
        expect(call("POST", "/executors/retry/step", "", "If-Match", etag), 412, "MISMATCH");
        expect(call("GET", "/executors/retry", ""), 200, "'step':1,");
    }

    private HttpResponse<String> call(String method, String path, String body, String... header)
        throws IOException, InterruptedException {
        var request = HttpRequest.newBuilder(URI.create(url + path))
                          .method(method, BodyPublishers.ofString(json(body)));
        if (header.length > 0) {
            request.headers(header);
        }
        return http.send(request.build(), BodyHandlers.ofString());
    }

    private static void expect(HttpResponse<String> reply, int status, String part) {
        if (reply.statusCode() != status || !reply.body().contains(json(part))) {
            throw new AssertionError("expected " + status + " with " + json(part) + ", but got "
                + reply.statusCode() + " " + reply.body());
        }
    }

    // Single quotes spare the escapes.
    private static String json(String text) {
        return text.replace('\'', '"');
    }
}
