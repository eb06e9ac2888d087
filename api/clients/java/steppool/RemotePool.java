package steppool;

import java.util.List;
import java.util.Map;

/** One live executor on the server. Any thread may read it, and one at a time may change it. */
final class RemotePool {
    final String id;
    private final Steppool server;
    private String etag;

    RemotePool(Steppool server, PoolConfig config) {
        Steppool.Reply reply = server.request("POST", "/executors", config.settings, null);
        this.server = server;
        id = Json.parse(reply.text()).get("id").text();
        etag = reply.etag();
    }

    /** The ETag makes sure that no command runs twice, and that no event is missed. */
    Json run(List<Map<String, ?>> commands) {
        Steppool.Reply reply = server.request(
            "POST", path("/commands?events=true"), Map.of("commands", commands), etag);
        etag = reply.etag();
        return Json.parse(reply.text());
    }

    String read(String route) {
        return server.request("GET", path(route), null, null).text();
    }

    void delete() {
        server.request("DELETE", path(""), null, null);
    }

    private String path(String route) {
        return "/executors/" + id + route;
    }
}
