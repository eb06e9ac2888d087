"""The samples in tests/api/trace/samples/forms."""

NGINX = {"durationColumn": "request_time", "durationUnit": "s", "stamp": "END"}

# Each has five requests that take 1,200 ms together: its format, an endpoint, and its options.
FORMS = {
    "alb.log": ("AWS_ALB", "/item/{id}", {}),
    "app.jsonl": (
        "JSON",
        "/item/{id}",
        {"durationColumn": "response.latency", "durationUnit": "ms"},
    ),
    "caddy.jsonl": ("CADDY", "/item/{id}", {}),
    "elb.log": ("AWS_ELB", "/item/{id}", {}),
    "envoy.log": ("ENVOY", "/item/{id}", {}),
    "gatling2.log": ("GATLING", "item 1", {}),
    "haproxy.log": ("HAPROXY", "/item/{id}", {}),
    "iis.log": ("IIS", "/item/{id}", {}),
    "jaeger.json": ("JAEGER", "/item", {}),
    "k6.jsonl": ("K6", "/item", {}),
    "nginx-keyvalue.log": ("KEY_VALUE", "/item/{id}", NGINX),
    "nginx.jsonl": ("JSON", "/item/{id}", NGINX),
    "otlp.jsonl": ("OTLP", "/item", {}),
    "tomcat-unquoted.log": ("ACCESS_LOG", "/item/{id}", {"stamp": "END"}),
    "torchserve.log": ("ACCESS_LOG", "/predictions/demo", {"durationUnit": "ms", "stamp": "END"}),
    "traefik.jsonl": ("TRAEFIK", "/item/{id}", {}),
    "undertow-quoted.log": ("ACCESS_LOG", "/item/{id}", {"stamp": "END"}),
    "vegeta.jsonl": ("VEGETA", "/item", {}),
    "zipkin.json": ("ZIPKIN", "/item", {}),
}
