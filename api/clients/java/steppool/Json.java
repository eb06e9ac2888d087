package steppool;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** A value in one of the server's replies, which are compact JSON. The JDK has no reader. */
final class Json {
    private final Object value; // null, a String, or a List or Map of Json

    private Json(Object value) {
        this.value = value;
    }

    static Json parse(String text) {
        try {
            return new Reader(text).value();
        } catch (IndexOutOfBoundsException | NumberFormatException cause) {
            throw new IllegalStateException("The reply is not steppool's: " + text, cause);
        }
    }

    /** Writes maps, lists, numbers, booleans, and names, which need no escapes. */
    static String write(Object value) {
        if (value instanceof Map<?, ?> members) {
            return members.entrySet()
                .stream()
                .map(member -> write(member.getKey()) + ":" + write(member.getValue()))
                .collect(Collectors.joining(",", "{", "}"));
        }
        if (value instanceof List<?> items) {
            return items.stream().map(Json::write).collect(Collectors.joining(",", "[", "]"));
        }
        boolean isBare = value instanceof Number || value instanceof Boolean;
        return isBare ? value.toString() : "\"" + value + "\"";
    }

    /** A member that is absent has the text null. */
    Json get(String name) {
        Json member = (Json) ((Map<?, ?>) value).get(name);
        return member != null ? member : new Json(null);
    }

    List<Json> items() {
        return ((List<?>) value).stream().map(item -> (Json) item).toList();
    }

    String text() {
        return (String) value;
    }

    long number() {
        return Long.parseLong(text());
    }

    private static final class Reader {
        private final String text;
        private int at;

        Reader(String text) {
            this.text = text;
        }

        Json value() {
            if (take('{')) {
                Map<String, Json> members = new LinkedHashMap<>();
                while (!take('}')) {
                    take(',');
                    String name = value().text();
                    take(':');
                    members.put(name, value());
                }
                return new Json(members);
            }
            if (take('[')) {
                List<Json> items = new ArrayList<>();
                while (!take(']')) {
                    take(',');
                    items.add(value());
                }
                return new Json(items);
            }
            return new Json(take('"') ? restOfString() : literal());
        }

        private boolean take(char wanted) {
            boolean isNext = text.charAt(at) == wanted;
            at += isNext ? 1 : 0;
            return isNext;
        }

        private String literal() {
            int start = at++;
            while (",]}".indexOf(text.charAt(at)) < 0) {
                at++;
            }
            String literal = text.substring(start, at);
            return literal.equals("null") ? null : literal;
        }

        private String restOfString() {
            StringBuilder string = new StringBuilder();
            while (!take('"')) {
                string.append(take('\\') ? escaped() : text.charAt(at++));
            }
            return string.toString();
        }

        private char escaped() {
            if (take('u')) {
                at += 4;
                return (char) Integer.parseInt(text, at - 4, at, 16);
            }
            return "\"\\/\b\f\n\r\t".charAt("\"\\/bfnrt".indexOf(text.charAt(at++)));
        }
    }
}
