"""Writes the samples that were not recorded, beside this file. Every run writes the same bytes."""

import math
import random
from pathlib import Path

FIRST_MILLIS = 1_709_287_200_000  # 2024-03-01 10:00 UTC
JMETER_HEADER = (
    "timeStamp,elapsed,label,responseCode,responseMessage,threadName,dataType,success,"
    "failureMessage,bytes,sentBytes,grpThreads,allThreads,Latency,IdleTime,Connect"
)
K6_HEADER = (
    "metric_name,timestamp,metric_value,check,error,error_code,expected_response,group,method,"
    "name,proto,scenario,service,status,subproto,tls_version,url,extra_tags,metadata"
)
MEDIAN_MILLIS = {"Browse": 90, "Search": 220, "Checkout": 600}


def jmeter(draws: random.Random) -> list[str]:
    """Two minutes of shoppers at 20 requests a second, with 60 in a rush of 15 seconds."""
    rows = []
    at = 0.0
    while at < 120:
        label = draws.choices(list(MEDIAN_MILLIS), weights=[6, 3, 1])[0]
        elapsed = round(draws.lognormvariate(math.log(MEDIAN_MILLIS[label]), 0.5))
        failed = draws.random() < 0.004
        start = FIRST_MILLIS + round(at * 1000)
        reply = "503,Service Unavailable" if failed else "200,OK"
        row = (
            f"{start},{elapsed},{label},{reply},Shop 1-{draws.randint(1, 80)},text,"
            f"{str(not failed).lower()},,{draws.randint(900, 9000)},130,80,80,{elapsed - 1},0,0"
        )
        rows.append((start + elapsed, row))
        at += draws.expovariate(60 if 70 <= at < 85 else 20)
    return [JMETER_HEADER] + [row for _, row in sorted(rows)]


def k6(draws: random.Random) -> list[str]:
    rows = [K6_HEADER]
    for i in range(30):
        second = FIRST_MILLIS // 1000 + i // 10
        failed = i == 17
        tags = (
            f",,{'1503' if failed else ''},{str(not failed).lower()},,GET,orders,HTTP/1.1,default,,"
            f"{503 if failed else 200},,,http://localhost:8080/orders,,"
        )
        rows.append(f"http_reqs,{second},1.000000,{tags}")
        rows.append(f"http_req_duration,{second},{draws.uniform(20, 300):.6f},{tags}")
        if i % 10 == 9:
            rows.append(f"vus,{second},2.000000" + "," * 16)
    return rows


def azure(draws: random.Random) -> list[str]:
    rows = ["app,func,end_timestamp,duration"]
    end = 5.0
    for _ in range(20):
        end += draws.expovariate(2)
        rows.append(f"app{draws.randint(1, 2)},func1,{end},{draws.uniform(0.01, 4):.3f}")
    return rows


for name, write in {"results.jtl": jmeter, "k6.csv": k6, "azure.csv": azure}.items():
    (Path(__file__).parent / name).write_text("\n".join(write(random.Random(1))) + "\n")
