"""Seeded scripts for small pools, where limits are met often. Each begins with op "create"."""

import random

LENGTH = 80
SPELL = 10  # commands at one load: Tomcat's leaked count shows only in the calm after a burst
POLICIES = ["ABORT", "ABORT", "DISCARD", "CALLER_RUNS", "DISCARD_OLDEST"]


def any_settings(rng):
    """Those that a real executor has setters for."""
    return {
        "corePoolSize": rng.randint(0, 4),
        "maximumPoolSize": rng.choice([1, 2, 3, 4, 5, 6, 12]),
        "keepAliveSteps": rng.choice([0, 1, 2, 3, 5, 8]),
        "rejectionPolicy": rng.choice(POLICIES),
        "allowCoreThreadTimeOut": rng.random() < 0.25,
    }


def is_legal(config):
    return (
        config["corePoolSize"] <= config["maximumPoolSize"]
        and (config["keepAliveSteps"] > 0 or not config["allowCoreThreadTimeOut"])
        and (config["queueCapacity"] != 0 or config["rejectionPolicy"] != "DISCARD_OLDEST")
    )


def any_config(rng, model):
    capacities = [-1, 1, 2, 3, 5] + ([0, 0] if model == "JDK" else [])
    while True:
        config = {"model": model, "queueCapacity": rng.choice(capacities)} | any_settings(rng)
        if is_legal(config):
            return config


def any_patch(rng, config):
    while True:
        patch = {field: value for field, value in any_settings(rng).items() if rng.random() < 0.4}
        if patch and is_legal(config | patch):
            return patch


def nested_script(model, seed):
    """The same, with tasks that are open, fail, or wait for those just before and after them."""
    rng = random.Random(f"nested {model} {seed}")
    plain = script(model, seed)
    total = sum(command["op"] == "submitTask" for command in plain)
    wait_share, submitted, commands = rng.choice([0.1, 0.3, 0.6]), 0, []
    for command in plain[: rng.choice([20, 50, LENGTH + 1])]:
        if command["op"] == "submitTask":
            submitted += 1
            if rng.random() < 0.2:
                del command["durationSteps"]
                command["open"] = True
            if rng.random() < wait_share:
                near = range(max(1, submitted - 2), min(total, submitted + 3) + 1)
                command["waitsFor"] = [f"t{n}" for n in rng.choices(near, k=rng.randint(1, 2))]
        commands.append(command)
        if rng.random() < 0.3:
            task = f"t{rng.randint(0, submitted)}"
            commands.append({"op": "completeTask", "taskId": task, "failed": rng.random() < 0.5})
    last_awaited = range(submitted + 1, submitted + 4)
    commands += [{"op": "submitTask", "taskId": f"t{n}", "durationSteps": 1} for n in last_awaited]
    for command in commands[-3:]:
        command["interruptible"] = True
    return commands + [{"op": "finish"}]


def script(model, seed):
    rng = random.Random(f"{model} {seed}")
    config = any_config(rng, model)
    commands = [{"op": "create"} | config]
    weights = {"step": 40, "configure": rng.choice([0, 4, 12]), "cancelTask": 5}
    weights["prestartCoreThreads"] = 2
    longest_task, submitted = rng.choice([2, 4, 9]), 0
    for position in range(LENGTH):
        if position % SPELL == 0:
            weights["submitTask"] = rng.choice([15, 50, 300])
        if position == LENGTH * 3 // 4:
            weights |= {"shutdown": 8, "shutdownNow": 6}
        [op] = rng.choices(list(weights), list(weights.values()))
        fields = {}
        if op == "submitTask":
            submitted += 1
            fields = {"taskId": f"t{submitted}", "durationSteps": rng.randint(1, longest_task)}
            fields["interruptible"] = rng.random() < 0.6
        elif op == "cancelTask":
            fields = {"taskId": f"t{max(0, submitted - rng.randint(0, 3))}"}
        elif op == "step":
            fields = {"steps": 1 if rng.random() < 0.8 else rng.randint(2, 10)}
        elif op == "configure":
            fields = any_patch(rng, config)
            config |= fields
        commands.append({"op": op} | fields)
    return commands
