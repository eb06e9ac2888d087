import com.google.gson.JsonObject;
import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.util.Map;
import javax.sql.DataSource;

/** Makes a scenario's resource into a HikariCP pool, whose connections do nothing. */
final class ConnectionPools {
    private static final Map<Class<?>, Object> ANSWERS = Map.of(boolean.class, true, int.class, 0);

    private ConnectionPools() {}

    private static <T> T stub(Class<T> type) {
        InvocationHandler handler = (self, method, arguments) -> {
            Class<?> wanted = method.getReturnType();
            return wanted == Connection.class ? stub(Connection.class) : ANSWERS.get(wanted);
        };
        return type.cast(
            Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, handler));
    }

    static DataSource of(JsonObject resource) {
        HikariConfig config = new HikariConfig();
        config.setDataSource(stub(DataSource.class));
        config.setMaximumPoolSize(resource.get("size").getAsInt());
        config.setConnectionTimeout(resource.get("timeoutMillis").getAsLong());
        return new HikariDataSource(config);
    }
}
