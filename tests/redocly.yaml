extends: [recommended-strict]
rules:
  # The document describes a server that users run themselves.
  no-server-example.com: off
  info-license: off
