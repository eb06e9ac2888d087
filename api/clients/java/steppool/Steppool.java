package steppool;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** A steppool server, which makes executors. Any thread may use it. */
public final class Steppool implements AutoCloseable {
    private static final String READY = "listening on ";
    private static final int TIMEOUT_MILLIS = 60_000;

    record Reply(String text, String etag) {}

    private final String url;
    private final String token;
    private final Process process;
    private final Set<SteppedExecutor> executors = ConcurrentHashMap.newKeySet();

    private Steppool(String url, String token, Process process) {
        this.url = url.replaceFirst("/+$", "");
        this.token = token;
        this.process = process;
    }

    /**
     * Uses the server that the system properties {@code steppool.url} and {@code steppool.token}
     * name. Without them it starts {@code steppool.binary}, by default steppool from the PATH.
     */
    public static Steppool open() {
        String url = System.getProperty("steppool.url");
        return url != null ? connect(url, System.getProperty("steppool.token"))
                           : start(System.getProperty("steppool.binary", "steppool"));
    }

    /** Uses a running server, such as {@code http://localhost:8080}. The token may be null. */
    public static Steppool connect(String url, String token) {
        if (!url.matches("https?://.+")) {
            throw new IllegalArgumentException(
                "The URL must begin with http:// or https://: " + url);
        }
        return new Steppool(url, token, null);
    }

    /** Starts a server of its own on a free port. It stores nothing. */
    public static Steppool start(String binary) {
        var builder = new ProcessBuilder(binary, "--port", "0");
        builder.environment().keySet().removeIf(name -> name.startsWith("STEPPOOL_"));
        try {
            Process process = builder.redirectError(ProcessBuilder.Redirect.INHERIT).start();
            Runtime.getRuntime().addShutdownHook(new Thread(process::destroy));
            String line = process.inputReader().readLine();
            if (line == null || !line.startsWith(READY)) {
                process.destroy();
                throw new IOException("it did not say where it listens");
            }
            return new Steppool(line.substring(READY.length()), null, process);
        } catch (IOException cause) {
            throw new UncheckedIOException(
                "Cannot start " + binary + ". Set -Dsteppool.binary or -Dsteppool.url.", cause);
        }
    }

    public String url() {
        return url;
    }

    /** @throws IllegalArgumentException if the settings are not legal together */
    public SteppedExecutor newExecutor(PoolConfig config) {
        var executor = new SteppedExecutor(new RemotePool(this, config), executors::remove);
        executors.add(executor);
        return executor;
    }

    /** Discards its executors, and stops the server if it started it. */
    @Override
    public void close() {
        try {
            executors.forEach(SteppedExecutor::discard);
        } finally {
            if (process != null) {
                process.destroy();
            }
        }
    }

    // HttpClient would fail on an interrupted thread, and a task may submit from one.
    Reply request(String method, String path, Object body, String ifMatch) {
        try {
            var http = (HttpURLConnection) URI.create(url + path).toURL().openConnection();
            http.setRequestMethod(method);
            http.setConnectTimeout(TIMEOUT_MILLIS);
            http.setReadTimeout(TIMEOUT_MILLIS);
            http.setRequestProperty("Accept", "application/json");
            if (token != null) {
                http.setRequestProperty("Authorization", "Bearer " + token);
            }
            if (ifMatch != null) {
                http.setRequestProperty("If-Match", ifMatch);
            }
            if (body != null) {
                http.setDoOutput(true);
                try (OutputStream out = http.getOutputStream()) {
                    out.write(Json.write(body).getBytes(UTF_8));
                }
            }
            return receive(http);
        } catch (IOException cause) {
            throw new UncheckedIOException("No answer from steppool at " + url, cause);
        }
    }

    private static Reply receive(HttpURLConnection http) throws IOException {
        int status = http.getResponseCode();
        try (InputStream in = status < 400 ? http.getInputStream() : http.getErrorStream()) {
            String text = in == null ? "" : new String(in.readAllBytes(), UTF_8);
            if (status == 412) {
                throw new IllegalStateException("Another client has changed this executor.");
            }
            if (status == 422) {
                throw new IllegalArgumentException(Json.parse(text).get("detail").text());
            }
            if (status >= 300) {
                throw new IllegalStateException("steppool answered " + status + ": " + text);
            }
            return new Reply(text, http.getHeaderField("ETag"));
        }
    }
}
