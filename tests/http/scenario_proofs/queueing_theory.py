"""Exact results of queueing theory. A load is the mean number of servers that the work needs."""

import math


def erlang_b(servers, load):
    """The share of arrivals that find all servers busy, if those leave."""
    terms = [load**n / math.factorial(n) for n in range(servers + 1)]
    return terms[-1] / sum(terms)


def erlang_c(servers, load):
    """The share of arrivals that find all servers busy, if those wait."""
    lost = erlang_b(servers, load)
    return lost / (1 - load / servers * (1 - lost))


def mean_wait(servers, load, service):
    return erlang_c(servers, load) * service / (servers - load)


def wait_percentile(servers, load, service, share):
    return math.log(erlang_c(servers, load) / (1 - share)) * service / (servers - load)


def impatient_share(load, service, patience):
    """Barrer's result: the share that leaves M/M/1 after waiting for a fixed time."""
    tail = load * math.exp(-(1 - load) * patience / service)
    return (1 - load) * tail / (1 - load * tail)


def mean_value_analysis(users, think, stations):
    """The mean time at each (servers, service) station of a closed network."""
    shares = [[1] for _ in stations]  # of the time with 0, 1, ... tasks at each station
    for count in range(1, users + 1):
        times = [
            sum(n * service / min(n, servers) * share for n, share in enumerate(before, 1))
            for (servers, service), before in zip(stations, shares)
        ]
        rate = count / (think + sum(times))
        for (servers, service), before in zip(stations, shares):
            busy = [rate * service / min(n, servers) * share for n, share in enumerate(before, 1)]
            before[:] = [1 - sum(busy), *busy]
    return times
