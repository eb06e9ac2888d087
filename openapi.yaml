openapi: 3.1.0
info:
  title: steppool
  version: 1.0.0
  summary: A thread pool that you can step, rewind and load-test.
  description: |
    An executor is a deterministic model of a thread pool. Its clock moves only when you step it.

    - A pool's refusal (`REJECTED`, `false`) is a result with status 200, not an HTTP error.
    - A request that fails changes nothing, unless its code is `OUTCOME_UNKNOWN`.
    - A body is read as JSON whatever its `Content-Type`, and no body means `{}`; simulations also
      take traces. An unknown field or query parameter is a 422.
    - The server takes a little more than these schemas say: `null` for an absent field, `3.0` for
      3, and enum values in any letter case.
    - `HEAD` works wherever `GET` does.
    - Some routes can also answer in CSV or as server-sent events. Those forms, which `Accept` must
      ask for, are under `x-content-by-accept`, so that a generated client's reply type is the JSON.
servers:
  - url: http://localhost:8080
security:
  - {}
  - bearerToken: []
tags:
  - {name: Executors, description: "Create, read and delete pools."}
  - {name: Commands, description: "Change a pool, one command at a time or in atomic batches."}
  - {name: History, description: "Read what happened, and wait for what comes next."}
  - {name: Simulation, description: "Put traffic through pools, and find the size it needs."}
  - {name: Scenarios, description: "Model a pool with its database, its cores and its callers."}
  - {name: Service, description: "Health, metrics, this document and the dashboard."}

paths:
  /executors:
    parameters:
      - $ref: "#/components/parameters/Pretty"
    post:
      operationId: createExecutor
      tags: [Executors]
      summary: Create an executor under a random id
      requestBody: {$ref: "#/components/requestBodies/Creation"}
      responses:
        "201": {$ref: "#/components/responses/Created"}
        "409": {$ref: "#/components/responses/Conflict"}
        "422": {$ref: "#/components/responses/Invalid"}
        default: {$ref: "#/components/responses/Failure"}
    get:
      operationId: listExecutors
      tags: [Executors]
      summary: List executors in the order of their ids
      parameters:
        - name: prefix
          in: query
          description: Only ids that start with this.
          schema: {type: string, pattern: "^[A-Za-z0-9_-]{0,100}$"}
        - name: after
          in: query
          description: The `next` of the page before.
          schema: {$ref: "#/components/schemas/Name"}
        - name: limit
          in: query
          schema: {type: integer, minimum: 1, maximum: 1000, default: 100}
        - name: total
          in: query
          description: Also count the executors with this `prefix`, which takes a pass over them all.
          schema: {type: boolean, default: false}
      responses:
        "200":
          description: One page of summaries.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/ExecutorPage"}
              example: {executors: [], next: null}
        "422": {$ref: "#/components/responses/Invalid"}
        default: {$ref: "#/components/responses/Failure"}
    delete:
      operationId: deleteExecutors
      tags: [Executors]
      summary: Delete every executor whose id starts with a prefix
      parameters:
        - name: prefix
          in: query
          required: true
          schema: {$ref: "#/components/schemas/Name"}
          example: ci-1234-
      responses:
        "200":
          description: How many were deleted.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Deletion"}
              example: {deleted: 3}
        "422": {$ref: "#/components/responses/Invalid"}
        default: {$ref: "#/components/responses/Failure"}

  /executors/{id}:
    parameters:
      - $ref: "#/components/parameters/Id"
      - $ref: "#/components/parameters/Pretty"
    put:
      operationId: putExecutor
      tags: [Executors]
      summary: Create an executor under a chosen id
      description: It never replaces one. An id in use is a 409.
      requestBody: {$ref: "#/components/requestBodies/Creation"}
      responses:
        "201": {$ref: "#/components/responses/Created"}
        "409": {$ref: "#/components/responses/Conflict"}
        "422": {$ref: "#/components/responses/Invalid"}
        default: {$ref: "#/components/responses/Failure"}
    get:
      operationId: getExecutor
      tags: [Executors]
      summary: Read the summary, in constant time
      parameters:
        - $ref: "#/components/parameters/IfMatch"
        - $ref: "#/components/parameters/IfNoneMatch"
      responses:
        "200":
          description: The summary.
          headers:
            ETag: {$ref: "#/components/headers/ETag"}
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Summary"}
              example:
                id: demo
                version: 4
                step: 1
                lastSeq: 3
                state: RUNNING
                runState: RUNNING
                ctl: -536870911
                config: {model: MANUAL, corePoolSize: 1, maximumPoolSize: 2, keepAliveSteps: 60,
                         queueCapacity: 5, rejectionPolicy: ABORT, allowCoreThreadTimeOut: false,
                         terminatedHookSteps: 0}
                stats: {poolSize: 1, activeCount: 1, queueSize: 1, largestPoolSize: 1,
                        largestQueueSize: 1, submitted: 2, completed: 0, interrupted: 0,
                        rejected: 0, discarded: 0, dropped: 0, callerRan: 0, cancelled: 0,
                        drained: 0}
                warnings: []
        "304": {$ref: "#/components/responses/NotModified"}
        "404": {$ref: "#/components/responses/NotFound"}
        "412": {$ref: "#/components/responses/Stale"}
        "422": {$ref: "#/components/responses/Invalid"}
        default: {$ref: "#/components/responses/Failure"}
    patch:
      operationId: configure
      tags: [Commands]
      summary: Retune a live executor
      description: All given fields change at once, and are checked on the values that result.
      parameters:
        - $ref: "#/components/parameters/IfMatch"
        - $ref: "#/components/parameters/IfNoneMatch"
      requestBody:
        content:
          application/json:
            schema: {$ref: "#/components/schemas/ConfigureRequest"}
            example: {maximumPoolSize: 4, rejectionPolicy: CALLER_RUNS}
      responses:
        "200":
          description: The new values apply.
          headers:
            ETag: {$ref: "#/components/headers/ETag"}
          content:
            application/json:
              schema: {$ref: "#/components/schemas/ConfigureReply"}
              example:
                result: true
                version: 5
                step: 1
                events:
                  - seq: 4
                    step: 1
                    type: CONFIGURED
                    changes:
                      maximumPoolSize: {from: 2, to: 4}
                      rejectionPolicy: {from: ABORT, to: CALLER_RUNS}
        "404": {$ref: "#/components/responses/NotFound"}
        "412": {$ref: "#/components/responses/Stale"}
        "422": {$ref: "#/components/responses/Invalid"}
        default: {$ref: "#/components/responses/Failure"}
    delete:
      operationId: deleteExecutor
      tags: [Executors]
      summary: Delete an executor and its history
      description: Its long polls end with a 404, and its streams with `deleted`.
      parameters:
        - $ref: "#/components/parameters/IfMatch"
        - $ref: "#/components/parameters/IfNoneMatch"
      responses:
        "204": {description: It is gone.}
        "404": {$ref: "#/components/responses/NotFound"}
        "412": {$ref: "#/components/responses/Stale"}
        "422": {$ref: "#/components/responses/Invalid"}
        default: {$ref: "#/components/responses/Failure"}

  /executors/{id}/state:
    parameters:
      - $ref: "#/components/parameters/Id"
      - $ref: "#/components/parameters/Pretty"
    get:
      operationId: getState
      tags: [Executors]
      summary: Read every thread and the queue, now or at a past moment
      parameters:
        - name: queueLimit
          in: query
          description: Show only this many of the oldest queued tasks. By default, all of them.
          schema: {$ref: "#/components/schemas/Count"}
        - $ref: "#/components/parameters/AtVersion"
        - $ref: "#/components/parameters/AtStep"
        - $ref: "#/components/parameters/IfMatch"
        - $ref: "#/components/parameters/IfNoneMatch"
      responses:
        "200":
          description: The summary, the threads and the queue.
          headers:
            ETag: {$ref: "#/components/headers/ETag"}
          content:
            application/json:
              schema: {$ref: "#/components/schemas/State"}
              example:
                id: demo
                version: 4
                step: 1
                lastSeq: 3
                state: RUNNING
                runState: RUNNING
                ctl: -536870911
                config: {model: MANUAL, corePoolSize: 1, maximumPoolSize: 2, keepAliveSteps: 60,
                         queueCapacity: 5, rejectionPolicy: ABORT, allowCoreThreadTimeOut: false,
                         terminatedHookSteps: 0}
                stats: {poolSize: 1, activeCount: 1, queueSize: 1, largestPoolSize: 1,
                        largestQueueSize: 1, submitted: 2, completed: 0, interrupted: 0,
                        rejected: 0, discarded: 0, dropped: 0, callerRan: 0, cancelled: 0,
                        drained: 0}
                warnings: []
                result: ["EXECUTOR:RUNNING", "THREAD:a:RUNNING:t1:2", "QUEUED:t2"]
                threads: [{threadName: a, state: RUNNING, taskId: t1, remainingSteps: 2}]
                queue: [t2]
        "304": {$ref: "#/components/responses/NotModified"}
        "404": {$ref: "#/components/responses/NotFound"}
        "412": {$ref: "#/components/responses/Stale"}
        "422": {$ref: "#/components/responses/Invalid"}
        default: {$ref: "#/components/responses/Failure"}

  /executors/{id}/threads:
    parameters:
      - $ref: "#/components/parameters/Id"
      - $ref: "#/components/parameters/Pretty"
    post:
      operationId: addThread
      tags: [Commands]
      summary: Add an idle thread (MANUAL only)
      description: It takes a queued task in the next step, not at once.
      parameters:
        - $ref: "#/components/parameters/IfMatch"
        - $ref: "#/components/parameters/IfNoneMatch"
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/AddThreadRequest"}
            example: {threadName: b}
      responses:
        "200":
          description: Whether it was added, and if not, why.
          headers:
            ETag: {$ref: "#/components/headers/ETag"}
          content:
            application/json:
              schema: {$ref: "#/components/schemas/AddThreadReply"}
              example:
                result: true
                version: 5
                step: 1
                events: [{seq: 4, step: 1, type: THREAD_ADDED, threadName: b}]
        "404": {$ref: "#/components/responses/NotFound"}
        "409": {$ref: "#/components/responses/Conflict"}
        "412": {$ref: "#/components/responses/Stale"}
        "422": {$ref: "#/components/responses/Invalid"}
        default: {$ref: "#/components/responses/Failure"}

  /executors/{id}/threads/{threadName}:
    parameters:
      - $ref: "#/components/parameters/Id"
      - $ref: "#/components/parameters/Pretty"
      - name: threadName
        in: path
        required: true
        schema: {$ref: "#/components/schemas/Name"}
        example: a
    delete:
      operationId: shutdownThread
      tags: [Commands]
      summary: Remove a thread (MANUAL only)
      description: An idle thread goes at once. A running one first finishes its task.
      parameters:
        - $ref: "#/components/parameters/IfMatch"
        - $ref: "#/components/parameters/IfNoneMatch"
      responses:
        "200":
          description: Whether it was removed or is now stopping, and if not, why.
          headers:
            ETag: {$ref: "#/components/headers/ETag"}
          content:
            application/json:
              schema: {$ref: "#/components/schemas/ShutdownThreadReply"}
              example:
                result: true
                version: 5
                step: 1
                events: [{seq: 4, step: 1, type: STOPPING, threadName: a}]
        "404": {$ref: "#/components/responses/NotFound"}
        "409": {$ref: "#/components/responses/Conflict"}
        "412": {$ref: "#/components/responses/Stale"}
        "422": {$ref: "#/components/responses/Invalid"}
        default: {$ref: "#/components/responses/Failure"}

  /executors/{id}/tasks:
    parameters:
      - $ref: "#/components/parameters/Id"
      - $ref: "#/components/parameters/Pretty"
    post:
      operationId: submitTask
      tags: [Commands]
      summary: Submit a task
      parameters:
        - $ref: "#/components/parameters/IfMatch"
        - $ref: "#/components/parameters/IfNoneMatch"
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/SubmitTaskRequest"}
            example: {taskId: t3, durationSteps: 4}
      responses:
        "200":
          description: What the pool did with it, a rejection included.
          headers:
            ETag: {$ref: "#/components/headers/ETag"}
          content:
            application/json:
              schema: {$ref: "#/components/schemas/SubmitTaskReply"}
              example:
                result: QUEUED
                outcome: QUEUED
                taskId: t3
                version: 5
                step: 1
                events: [{seq: 4, step: 1, type: QUEUED, taskId: t3}]
        "404": {$ref: "#/components/responses/NotFound"}
        "409": {$ref: "#/components/responses/Conflict"}
        "412": {$ref: "#/components/responses/Stale"}
        "422": {$ref: "#/components/responses/Invalid"}
        default: {$ref: "#/components/responses/Failure"}
    get:
      operationId: listTasks
      tags: [History]
      summary: List tasks in the order of submission
      parameters:
        - name: after
          in: query
          description: The `next` of the page before. An id that was never submitted is a 422.
          schema: {$ref: "#/components/schemas/Name"}
        - $ref: "#/components/parameters/Limit"
        - name: status
          in: query
          schema: {$ref: "#/components/schemas/TaskStatus"}
        - name: contains
          in: query
          description: Only tasks whose id has this text in it. Case matters.
          schema: {$ref: "#/components/schemas/Name"}
        - $ref: "#/components/parameters/IfMatch"
        - $ref: "#/components/parameters/IfNoneMatch"
      responses:
        "200":
          description: One page of task records.
          headers:
            ETag: {$ref: "#/components/headers/ETag"}
          content:
            application/json:
              schema: {$ref: "#/components/schemas/TaskPage"}
              example:
                tasks:
                  - {taskId: t1, status: RUNNING, durationSteps: 3, submittedAt: 0, startedAt: 0,
                     endedAt: null, threadName: a}
                  - {taskId: t2, status: QUEUED, durationSteps: 2, submittedAt: 0, startedAt: null,
                     endedAt: null, threadName: null}
                next: null
        "304": {$ref: "#/components/responses/NotModified"}
        "404": {$ref: "#/components/responses/NotFound"}
        "412": {$ref: "#/components/responses/Stale"}
        "422": {$ref: "#/components/responses/Invalid"}
        default: {$ref: "#/components/responses/Failure"}

  /executors/{id}/tasks/{taskId}:
    parameters:
      - $ref: "#/components/parameters/Id"
      - $ref: "#/components/parameters/Pretty"
      - name: taskId
        in: path
        required: true
        schema: {$ref: "#/components/schemas/Name"}
        example: t2
    get:
      operationId: getTask
      tags: [History]
      summary: Read what became of a task
      parameters:
        - $ref: "#/components/parameters/IfMatch"
        - $ref: "#/components/parameters/IfNoneMatch"
      responses:
        "200":
          description: The task's record.
          headers:
            ETag: {$ref: "#/components/headers/ETag"}
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Task"}
              example: {taskId: t2, status: QUEUED, durationSteps: 2, submittedAt: 0,
                        startedAt: null, endedAt: null, threadName: null}
        "304": {$ref: "#/components/responses/NotModified"}
        "404": {$ref: "#/components/responses/NotFound"}
        "412": {$ref: "#/components/responses/Stale"}
        "422": {$ref: "#/components/responses/Invalid"}
        default: {$ref: "#/components/responses/Failure"}
    delete:
      operationId: cancelTask
      tags: [Commands]
      summary: Take a task out of the queue
      parameters:
        - $ref: "#/components/parameters/IfMatch"
        - $ref: "#/components/parameters/IfNoneMatch"
      responses:
        "200":
          description: Whether it was queued.
          headers:
            ETag: {$ref: "#/components/headers/ETag"}
          content:
            application/json:
              schema: {$ref: "#/components/schemas/CancelTaskReply"}
              example:
                result: true
                version: 5
                step: 1
                events: [{seq: 4, step: 1, type: CANCELLED, taskId: t2}]
        "404": {$ref: "#/components/responses/NotFound"}
        "412": {$ref: "#/components/responses/Stale"}
        "422": {$ref: "#/components/responses/Invalid"}
        default: {$ref: "#/components/responses/Failure"}

  /executors/{id}/tasks/{taskId}/complete:
    parameters:
      - $ref: "#/components/parameters/Id"
      - $ref: "#/components/parameters/Pretty"
      - name: taskId
        in: path
        required: true
        schema: {$ref: "#/components/schemas/Name"}
        example: t1
    post:
      operationId: completeTask
      tags: [Commands]
      summary: End a running task in the next step
      description: It may be open, waiting or neither. The event comes with that step.
      parameters:
        - $ref: "#/components/parameters/IfMatch"
      requestBody:
        content:
          application/json:
            schema: {$ref: "#/components/schemas/CompleteTaskRequest"}
            example: {failed: true}
      responses:
        "200":
          description: Whether it will end so, and if not, why.
          headers:
            ETag: {$ref: "#/components/headers/ETag"}
          content:
            application/json:
              schema: {$ref: "#/components/schemas/CompleteTaskReply"}
              example: {result: true, version: 5, step: 1, events: []}
        "404": {$ref: "#/components/responses/NotFound"}
        "412": {$ref: "#/components/responses/Stale"}
        "422": {$ref: "#/components/responses/Invalid"}
        default: {$ref: "#/components/responses/Failure"}

  /executors/{id}/step:
    parameters:
      - $ref: "#/components/parameters/Id"
      - $ref: "#/components/parameters/Pretty"
    post:
      operationId: step
      tags: [Commands]
      summary: Move the clock
      description: The cost follows the events, not the steps. The clock cannot pass 2^53 - 1.
      parameters:
        - $ref: "#/components/parameters/IfMatch"
        - $ref: "#/components/parameters/IfNoneMatch"
      requestBody:
        content:
          application/json:
            schema: {$ref: "#/components/schemas/StepRequest"}
            example: {until: EVENT}
      responses:
        "200":
          description: What happened, in order.
          headers:
            ETag: {$ref: "#/components/headers/ETag"}
          content:
            application/json:
              schema: {$ref: "#/components/schemas/StepReply"}
              example:
                result: ["COMPLETED:a:t1", "STARTED:a:t2"]
                stopReason: EVENT
                version: 5
                step: 3
                events:
                  - {seq: 4, step: 3, type: COMPLETED, threadName: a, taskId: t1}
                  - {seq: 5, step: 3, type: STARTED, threadName: a, taskId: t2}
        "404": {$ref: "#/components/responses/NotFound"}
        "412": {$ref: "#/components/responses/Stale"}
        "422": {$ref: "#/components/responses/Invalid"}
        default: {$ref: "#/components/responses/Failure"}

  /executors/{id}/shutdown:
    parameters:
      - $ref: "#/components/parameters/Id"
      - $ref: "#/components/parameters/Pretty"
    post:
      operationId: shutdown
      tags: [Commands]
      summary: Take no new tasks, and let the rest finish
      parameters:
        - $ref: "#/components/parameters/IfMatch"
        - $ref: "#/components/parameters/IfNoneMatch"
      responses:
        "200":
          description: Whether the shutdown began, and if not, why.
          headers:
            ETag: {$ref: "#/components/headers/ETag"}
          content:
            application/json:
              schema: {$ref: "#/components/schemas/ShutdownReply"}
              example:
                result: true
                version: 5
                step: 1
                events: [{seq: 4, step: 1, type: RUN_STATE, runState: SHUTDOWN}]
        "404": {$ref: "#/components/responses/NotFound"}
        "412": {$ref: "#/components/responses/Stale"}
        "422": {$ref: "#/components/responses/Invalid"}
        default: {$ref: "#/components/responses/Failure"}

  /executors/{id}/shutdown-now:
    parameters:
      - $ref: "#/components/parameters/Id"
      - $ref: "#/components/parameters/Pretty"
    post:
      operationId: shutdownNow
      tags: [Commands]
      summary: Drain the queue, and interrupt running tasks
      description: An interruptible task ends in the next step. The others run to their end.
      parameters:
        - $ref: "#/components/parameters/IfMatch"
        - $ref: "#/components/parameters/IfNoneMatch"
      responses:
        "200":
          description: The tasks that will never run.
          headers:
            ETag: {$ref: "#/components/headers/ETag"}
          content:
            application/json:
              schema: {$ref: "#/components/schemas/ShutdownNowReply"}
              example:
                result: [t2]
                version: 5
                step: 1
                events:
                  - {seq: 4, step: 1, type: RUN_STATE, runState: STOP}
                  - {seq: 5, step: 1, type: DRAINED, taskId: t2}
        "404": {$ref: "#/components/responses/NotFound"}
        "412": {$ref: "#/components/responses/Stale"}
        "422": {$ref: "#/components/responses/Invalid"}
        default: {$ref: "#/components/responses/Failure"}

  /executors/{id}/prestart:
    parameters:
      - $ref: "#/components/parameters/Id"
      - $ref: "#/components/parameters/Pretty"
    post:
      operationId: prestartCoreThreads
      tags: [Commands]
      summary: Create the missing core threads (JDK and TOMCAT only)
      parameters:
        - $ref: "#/components/parameters/IfMatch"
        - $ref: "#/components/parameters/IfNoneMatch"
      responses:
        "200":
          description: How many were created.
          headers:
            ETag: {$ref: "#/components/headers/ETag"}
          content:
            application/json:
              schema: {$ref: "#/components/schemas/PrestartReply"}
              example:
                result: 1
                version: 1
                step: 0
                events: [{seq: 1, step: 0, type: THREAD_ADDED, threadName: worker-1}]
        "404": {$ref: "#/components/responses/NotFound"}
        "409": {$ref: "#/components/responses/Conflict"}
        "412": {$ref: "#/components/responses/Stale"}
        "422": {$ref: "#/components/responses/Invalid"}
        default: {$ref: "#/components/responses/Failure"}

  /executors/{id}/commands:
    parameters:
      - $ref: "#/components/parameters/Id"
      - $ref: "#/components/parameters/Pretty"
    post:
      operationId: runCommands
      tags: [Commands]
      summary: Run a batch, all or none
      description: |
        No other request runs in between. An error's `field` names the entry at fault. It is a 413
        past 50,000 commands, or when several commands cause over 5,000,000 events and thread
        wake-ups. Each wait that a stalled step searches for a deadlock counts too.
      parameters:
        - name: events
          in: query
          description: Adds the events of the whole batch to the reply.
          schema: {type: boolean}
        - $ref: "#/components/parameters/IfMatch"
        - $ref: "#/components/parameters/IfNoneMatch"
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/BatchRequest"}
            example:
              commands:
                - {op: cancelTask, taskId: t2}
                - {op: step, until: IDLE}
      responses:
        "200":
          description: One result for each command.
          headers:
            ETag: {$ref: "#/components/headers/ETag"}
          content:
            application/json:
              schema: {$ref: "#/components/schemas/BatchReply"}
              example:
                results:
                  - {op: cancelTask, result: true}
                  - {op: step, result: ["COMPLETED:a:t1"], stopReason: IDLE}
                version: 6
                step: 3
        "404": {$ref: "#/components/responses/NotFound"}
        "409": {$ref: "#/components/responses/Conflict"}
        "412": {$ref: "#/components/responses/Stale"}
        "422": {$ref: "#/components/responses/Invalid"}
        default: {$ref: "#/components/responses/Failure"}
    get:
      operationId: exportCommands
      tags: [History]
      summary: Export a body that rebuilds this executor on any server
      description: |
        The first page is a creation body, and each later one is a batch. Remove `next` from a page
        before you post it: a page that still has it is refused, so that no one takes part of a
        history for the whole.
      parameters:
        - name: after
          in: query
          description: The `next` of the page before.
          schema: {$ref: "#/components/schemas/Count"}
        - $ref: "#/components/parameters/AtVersion"
        - $ref: "#/components/parameters/AtStep"
        - $ref: "#/components/parameters/IfMatch"
        - $ref: "#/components/parameters/IfNoneMatch"
      responses:
        "200":
          description: One page of the history.
          headers:
            ETag: {$ref: "#/components/headers/ETag"}
          content:
            application/json:
              schema:
                oneOf:
                  - $ref: "#/components/schemas/ExportFirstPage"
                  - $ref: "#/components/schemas/ExportLaterPage"
              example:
                model: MANUAL
                corePoolSize: 1
                maximumPoolSize: 2
                keepAliveSteps: 60
                queueCapacity: 5
                rejectionPolicy: ABORT
                allowCoreThreadTimeOut: false
                terminatedHookSteps: 0
                commands:
                  - {op: addThread, threadName: a}
                  - {op: submitTask, taskId: t1, durationSteps: 3, interruptible: true}
                  - {op: submitTask, taskId: t2, durationSteps: 2, interruptible: true}
                  - {op: step, steps: 1}
        "304": {$ref: "#/components/responses/NotModified"}
        "404": {$ref: "#/components/responses/NotFound"}
        "412": {$ref: "#/components/responses/Stale"}
        "422": {$ref: "#/components/responses/Invalid"}
        default: {$ref: "#/components/responses/Failure"}

  /executors/{id}/events:
    parameters:
      - $ref: "#/components/parameters/Id"
      - $ref: "#/components/parameters/Pretty"
    get:
      operationId: getEvents
      tags: [History]
      summary: Read, await or stream the event log
      description: |
        With `Accept: text/event-stream` the reply is server-sent events. Each event is an unnamed
        message. `version` carries the summary, after the backlog and on each change. `deleted` is
        the last message. A comment every 15 seconds keeps the connection alive.
      security:
        - {}
        - bearerToken: []
        - readTokenInQuery: []
      parameters:
        - name: after
          in: query
          description: Only events with a greater `seq`. By default 0.
          schema: {$ref: "#/components/schemas/Count"}
        - $ref: "#/components/parameters/Limit"
        - $ref: "#/components/parameters/WaitMillis"
        - name: Last-Event-ID
          in: header
          description: |
            Resumes a stream after the message with this id, whatever `after` says. An id from an
            earlier executor of the same name gets `deleted`.
          schema: {type: string}
      responses:
        "200":
          description: One page of events, or the stream.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/EventPage"}
              example:
                events:
                  - {seq: 1, step: 0, type: THREAD_ADDED, threadName: a}
                  - {seq: 2, step: 0, type: STARTED, threadName: a, taskId: t1}
                  - {seq: 3, step: 0, type: QUEUED, taskId: t2}
                next: 3
          x-content-by-accept:
            text/event-stream:
              schema:
                description: The `data` of one message, which is unnamed, `version` or `deleted`.
                oneOf:
                  - $ref: "#/components/schemas/Event"
                  - $ref: "#/components/schemas/Summary"
                  - $ref: "#/components/schemas/DeletedMessage"
              example: {seq: 3, step: 0, type: QUEUED, taskId: t2}
        "404": {$ref: "#/components/responses/NotFound"}
        "422": {$ref: "#/components/responses/Invalid"}
        default: {$ref: "#/components/responses/Failure"}

  /executors/{id}/termination:
    parameters:
      - $ref: "#/components/parameters/Id"
      - $ref: "#/components/parameters/Pretty"
    get:
      operationId: awaitTermination
      tags: [History]
      summary: Wait until the executor has terminated
      description: Waiting does not move the clock. Another request has to step it.
      parameters:
        - $ref: "#/components/parameters/WaitMillis"
      responses:
        "200":
          description: True as soon as it has terminated, or false at the time limit.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Termination"}
              example: {result: false}
        "404": {$ref: "#/components/responses/NotFound"}
        "422": {$ref: "#/components/responses/Invalid"}
        default: {$ref: "#/components/responses/Failure"}

  /executors/{id}/metrics:
    parameters:
      - $ref: "#/components/parameters/Id"
    get:
      operationId: getExecutorMetrics
      tags: [Service]
      summary: One pool's figures, under Micrometer's names
      responses:
        "200":
          description: The Prometheus text format.
          content:
            text/plain; version=0.0.4:
              schema: {type: string}
              example: |
                # TYPE executor_pool_size_threads gauge
                executor_pool_size_threads{name="demo"} 1
        "404": {$ref: "#/components/responses/NotFound"}
        "422": {$ref: "#/components/responses/Invalid"}
        default: {$ref: "#/components/responses/Failure"}

  /simulations:
    parameters:
      - $ref: "#/components/parameters/Pretty"
    post:
      operationId: simulate
      tags: [Simulation]
      summary: Put a workload through every combination of settings
      description: |
        Nothing is stored, and the same request gives the same bytes. The body is a question in JSON,
        or else a trace. A trace's settings go in the query, and a list is `a=1,2` or `a=1&a=2`;
        beside a question, the query takes only `series` and `pretty`.

        One request may have 1,000 runs, 10,000,000 tasks in a run, and 10^9 tasks in all. With
        `Accept: text/event-stream`, up to ten `progress` messages a second come before one `result`
        or `error`; input that is refused before the work starts gets an ordinary HTTP error.

        Runs are ordered as the parameters are, and later ones vary faster. In CSV, nested figures
        have names such as `waitMillis.p99`, and the last column has the warnings' codes.
      parameters:
        - name: model
          in: query
          explode: false
          schema: {type: array, items: {$ref: "#/components/schemas/SimulatedModel"}}
        - name: corePoolSize
          in: query
          explode: false
          schema: {type: array, items: {$ref: "#/components/schemas/CorePoolSize"}}
        - name: maximumPoolSize
          in: query
          explode: false
          schema: {type: array, items: {$ref: "#/components/schemas/MaximumPoolSize"}}
        - name: keepAliveMillis
          in: query
          explode: false
          schema: {type: array, items: {$ref: "#/components/schemas/KeepAliveMillis"}}
        - name: queueCapacity
          in: query
          explode: false
          schema: {type: array, items: {$ref: "#/components/schemas/QueueCapacity"}}
        - name: rejectionPolicy
          in: query
          explode: false
          schema: {type: array, items: {$ref: "#/components/schemas/RejectionPolicy"}}
        - name: allowCoreThreadTimeOut
          in: query
          explode: false
          schema: {type: array, items: {$ref: "#/components/schemas/AllowCoreThreadTimeOut"}}
        - name: loadFactor
          in: query
          explode: false
          schema: {type: array, items: {$ref: "#/components/schemas/LoadFactor"}}
        - name: durationFactor
          in: query
          explode: false
          schema: {type: array, items: {$ref: "#/components/schemas/DurationFactor"}}
        - $ref: "#/components/parameters/Scaling"
        - $ref: "#/components/parameters/P99WaitMillis"
        - $ref: "#/components/parameters/P99ResponseMillis"
        - $ref: "#/components/parameters/MeanWaitMillis"
        - $ref: "#/components/parameters/LostFraction"
        - $ref: "#/components/parameters/Series"
        - $ref: "#/components/parameters/Seed"
        - $ref: "#/components/parameters/StartColumn"
        - $ref: "#/components/parameters/EndColumn"
        - $ref: "#/components/parameters/DurationColumn"
        - $ref: "#/components/parameters/TimeUnit"
        - $ref: "#/components/parameters/DurationUnit"
        - $ref: "#/components/parameters/TimeFormat"
        - $ref: "#/components/parameters/Stamp"
        - $ref: "#/components/parameters/Where"
        - $ref: "#/components/parameters/SkipBadRows"
        - $ref: "#/components/parameters/Spread"
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/SimulationRequest"}
            example:
              pool: {corePoolSize: 4, queueCapacity: 10}
              workload:
                count: 1000
                arrivals: {distribution: EVEN, ratePerSecond: 100}
                durations: {distribution: CONSTANT, meanMillis: 35}
          text/csv:
            schema: {$ref: "#/components/schemas/Trace"}
            example: |
              start_ms,duration_ms
              0,35
              10,12.5
      responses:
        "200":
          description: One run for each legal combination. Later settings vary faster.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/SimulationReply"}
              example:
                summary: The pool serves all the traffic. With 4 threads and a queue of 10, the p99
                  wait is 0 ms and no task is lost.
                deploy:
                  - title: Java
                    language: java
                    text: |-
                      BlockingQueue<Runnable> queue = new LinkedBlockingQueue<>(10);
                      ThreadPoolExecutor executor = new ThreadPoolExecutor(
                          4, 4, 60000L, TimeUnit.MILLISECONDS, queue,
                          new ThreadPoolExecutor.AbortPolicy());
                    note: The classes are those of java.util.concurrent.
                runs:
                  - pool: {model: JDK, corePoolSize: 4, maximumPoolSize: 4, keepAliveMillis: 60000,
                           queueCapacity: 10, rejectionPolicy: ABORT, allowCoreThreadTimeOut: false}
                    loadFactor: 1
                    durationFactor: 1
                    submitted: 1000
                    completed: 1000
                    rejected: 0
                    discarded: 0
                    dropped: 0
                    callerRan: 0
                    lostFraction: 0
                    waitMillis: {mean: 0, p50: 0, p90: 0, p99: 0, p999: 0, max: 0}
                    responseMillis: {mean: 35, p50: 35, p90: 35, p99: 35, p999: 35, max: 35}
                    worstMinute: {startMillis: 0, meanWaitMillis: 0, maxWaitMillis: 0,
                                  lostFraction: 0}
                    largestPoolSize: 4
                    meanPoolSize: 3.99401496259352
                    threadsCreated: 4
                    largestQueueSize: 0
                    meanQueueSize: 0
                    utilization: 0.874125874125874
                    warnings: []
                workload: {tasks: 1000, spanMillis: 9990, totalDurationMillis: 35000,
                           offeredLoad: 3.5035035035035, peakConcurrency: 4}
                assumptions:
                  - "Durations do not depend on load: no CPU, lock or database limit is modelled."
                warnings: []
          x-content-by-accept:
            text/csv:
              schema:
                description: |
                  A header and one row a run. Nested figures have names like `waitMillis.p99`, and
                  `warnings` holds the codes that concern the row, with spaces between them. An
                  objective adds `meetsObjective`, and `misses` such as `p99WaitMillis:104.4>50`.
                type: string
            text/event-stream:
              schema:
                description: The `data` of one message, which is `progress`, `result` or `error`.
                oneOf:
                  - $ref: "#/components/schemas/Progress"
                  - $ref: "#/components/schemas/SimulationReply"
                  - $ref: "#/components/schemas/Problem"
              example: {fraction: 0.25}
        "422": {$ref: "#/components/responses/Invalid"}
        default: {$ref: "#/components/responses/Failure"}

  /sizing:
    parameters:
      - $ref: "#/components/parameters/Pretty"
    post:
      operationId: sizePool
      tags: [Simulation]
      summary: Find the thread count that meets an objective
      description: |
        Finds a size (core = maximum, up to 10,000) that meets every limit given while one fewer
        misses. An objective that any pool would meet is a 422. Traces, limits and streaming are as
        for `/simulations`, but no setting may be a list.
      parameters:
        - name: model
          in: query
          schema: {$ref: "#/components/schemas/SimulatedModel"}
        - name: keepAliveMillis
          in: query
          schema: {$ref: "#/components/schemas/KeepAliveMillis"}
        - name: queueCapacity
          in: query
          schema: {$ref: "#/components/schemas/QueueCapacity"}
        - name: rejectionPolicy
          in: query
          schema: {$ref: "#/components/schemas/RejectionPolicy"}
        - name: allowCoreThreadTimeOut
          in: query
          schema: {$ref: "#/components/schemas/AllowCoreThreadTimeOut"}
        - name: loadFactor
          in: query
          schema: {$ref: "#/components/schemas/LoadFactor"}
        - name: durationFactor
          in: query
          schema: {$ref: "#/components/schemas/DurationFactor"}
        - $ref: "#/components/parameters/Scaling"
        - $ref: "#/components/parameters/P99WaitMillis"
        - $ref: "#/components/parameters/P99ResponseMillis"
        - $ref: "#/components/parameters/MeanWaitMillis"
        - $ref: "#/components/parameters/LostFraction"
        - $ref: "#/components/parameters/Series"
        - $ref: "#/components/parameters/Seed"
        - $ref: "#/components/parameters/StartColumn"
        - $ref: "#/components/parameters/EndColumn"
        - $ref: "#/components/parameters/DurationColumn"
        - $ref: "#/components/parameters/TimeUnit"
        - $ref: "#/components/parameters/DurationUnit"
        - $ref: "#/components/parameters/TimeFormat"
        - $ref: "#/components/parameters/Stamp"
        - $ref: "#/components/parameters/Where"
        - $ref: "#/components/parameters/SkipBadRows"
        - $ref: "#/components/parameters/Spread"
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/SizingRequest"}
            example:
              objective: {p99WaitMillis: 10}
              workload:
                count: 1000
                arrivals: {distribution: EVEN, ratePerSecond: 100}
                durations: {distribution: CONSTANT, meanMillis: 35}
          text/csv:
            schema: {$ref: "#/components/schemas/Trace"}
            example: |
              start_ms,duration_ms
              0,35
              10,12.5
      responses:
        "200":
          description: The size, and the evidence for it.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/SizingReply"}
              example:
                summary: "Deploy 5 threads, which leaves room for tasks that take 25% longer. The
                  fewest that meet the objective is 4: with 3, the tasks need 3.51 threads on
                  average, so the pool cannot keep up."
                threads: 4
                threadsIfSlower: 5
                acrossSeeds: null
                threadsToDeploy: 5
                advice: The size to deploy is 5, which still meets the objective when every task
                  takes 25% longer. The database and the cores must then bear up to 5 tasks at once,
                  and 3.5 on average. If they cannot, tasks get slower and the queue only moves
                  there. A scenario can check that.
                deploy:
                  - title: Java
                    language: java
                    text: |-
                      BlockingQueue<Runnable> queue = new LinkedBlockingQueue<>();
                      ThreadPoolExecutor executor = new ThreadPoolExecutor(
                          5, 5, 60000L, TimeUnit.MILLISECONDS, queue,
                          new ThreadPoolExecutor.AbortPolicy());
                    note: The classes are those of java.util.concurrent.
                run:
                  pool: {model: JDK, corePoolSize: 4, maximumPoolSize: 4, keepAliveMillis: 60000,
                         queueCapacity: -1, rejectionPolicy: ABORT, allowCoreThreadTimeOut: false}
                  loadFactor: 1
                  durationFactor: 1
                  submitted: 1000
                  completed: 1000
                  rejected: 0
                  discarded: 0
                  dropped: 0
                  callerRan: 0
                  lostFraction: 0
                  waitMillis: {mean: 0, p50: 0, p90: 0, p99: 0, p999: 0, max: 0}
                  responseMillis: {mean: 35, p50: 35, p90: 35, p99: 35, p999: 35, max: 35}
                  worstMinute: {startMillis: 0, meanWaitMillis: 0, maxWaitMillis: 0,
                                lostFraction: 0}
                  largestPoolSize: 4
                  meanPoolSize: 3.99401496259352
                  threadsCreated: 4
                  largestQueueSize: 0
                  meanQueueSize: 0
                  utilization: 0.874125874125874
                  warnings: []
                oneFewer:
                  pool: {model: JDK, corePoolSize: 3, maximumPoolSize: 3, keepAliveMillis: 60000,
                         queueCapacity: -1, rejectionPolicy: ABORT, allowCoreThreadTimeOut: false}
                  loadFactor: 1
                  durationFactor: 1
                  submitted: 1000
                  completed: 1000
                  rejected: 0
                  discarded: 0
                  dropped: 0
                  callerRan: 0
                  lostFraction: 0
                  waitMillis: {mean: 830.835, p50: 830, p90: 1495, p99: 1645, p999: 1660, max: 1665}
                  responseMillis: {mean: 865.835, p50: 865, p90: 1530, p99: 1685, p999: 1695,
                                   max: 1700}
                  worstMinute: {startMillis: 0, meanWaitMillis: 830.835, maxWaitMillis: 1665,
                                lostFraction: 0}
                  largestPoolSize: 3
                  meanPoolSize: 2.99743370402053
                  threadsCreated: 3
                  largestQueueSize: 143
                  meanQueueSize: 71.0722840034217
                  utilization: 0.998858447488584
                  warnings:
                    - code: OVERLOADED
                      detail: The tasks would keep 3.50 threads busy on average, and this pool can
                        reach 3. Waits grow for as long as the traffic lasts, so a longer run would
                        show longer ones.
                workload: {tasks: 1000, spanMillis: 9990, totalDurationMillis: 35000,
                           offeredLoad: 3.5035035035035, peakConcurrency: 4}
                assumptions:
                  - "Durations do not depend on load: no CPU, lock or database limit is modelled."
                warnings: []
          x-content-by-accept:
            text/event-stream:
              schema:
                description: The `data` of one message, which is `progress`, `result` or `error`.
                oneOf:
                  - $ref: "#/components/schemas/Progress"
                  - $ref: "#/components/schemas/SizingReply"
                  - $ref: "#/components/schemas/Problem"
              example: {fraction: 0.25}
        "422": {$ref: "#/components/responses/Invalid"}
        default: {$ref: "#/components/responses/Failure"}

  /scenarios/run:
    parameters:
      - $ref: "#/components/parameters/Pretty"
    post:
      operationId: runScenario
      tags: [Scenarios]
      summary: Run a scenario
      description: |
        Nothing is stored, and the same document gives the same bytes on any number of cores. On
        these four routes, `Accept: text/event-stream` sends `progress` messages before one `result`
        or `error`, and closing the connection cancels the work.

        A replication may have 100 million events, and a request 2 billion. Past that, the 422 names
        what multiplies the work.
      parameters:
        - $ref: "#/components/parameters/Set"
        - $ref: "#/components/parameters/Series"
      requestBody: {$ref: "#/components/requestBodies/Scenario"}
      responses:
        "200":
          description: One run for each legal combination of `vary`. Later paths vary faster.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/ScenarioReply"}
          x-content-by-accept:
            text/csv:
              schema: {$ref: "#/components/schemas/ScenarioTable"}
            text/event-stream:
              schema:
                description: The `data` of one message, which is `progress`, `result` or `error`.
                oneOf:
                  - $ref: "#/components/schemas/Progress"
                  - $ref: "#/components/schemas/ScenarioReply"
                  - $ref: "#/components/schemas/Problem"
              example: {fraction: 0.25}
        "422": {$ref: "#/components/responses/Invalid"}
        default: {$ref: "#/components/responses/Failure"}

  /scenarios/capacity:
    parameters:
      - $ref: "#/components/parameters/Pretty"
    post:
      operationId: findCapacity
      tags: [Scenarios]
      summary: Find how much traffic the service can take
      description: |
        Finds the highest `loadFactor` that meets the objective, within 2%. Incidents stay in, so
        the answer is the traffic at which the service also survives them. It also tries up to
        eight lower loads, down to 5% of the answer, and warns if one misses the objective.
      parameters:
        - $ref: "#/components/parameters/Set"
        - $ref: "#/components/parameters/Series"
      requestBody: {$ref: "#/components/requestBodies/Scenario"}
      responses:
        "200":
          description: The capacity, with the runs on both sides of it.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/CapacityReply"}
          x-content-by-accept:
            text/csv:
              schema: {$ref: "#/components/schemas/ScenarioTable"}
            text/event-stream:
              schema:
                description: The `data` of one message, which is `progress`, `result` or `error`.
                oneOf:
                  - $ref: "#/components/schemas/Progress"
                  - $ref: "#/components/schemas/CapacityReply"
                  - $ref: "#/components/schemas/Problem"
              example: {fraction: 0.25}
        "422": {$ref: "#/components/responses/Invalid"}
        default: {$ref: "#/components/responses/Failure"}

  /scenarios/tune:
    parameters:
      - $ref: "#/components/parameters/Pretty"
    post:
      operationId: tuneScenario
      tags: [Scenarios]
      summary: Find the smallest settings that meet the objective
      description: |
        Lowers the settings in `tune`, the first one first, until none can be one lower. More is not
        always better, so a miss at the highest values does not end the search. Ranges with up to
        400 combinations are searched in full before the answer is `null`.
      parameters:
        - $ref: "#/components/parameters/Set"
        - $ref: "#/components/parameters/Series"
      requestBody: {$ref: "#/components/requestBodies/Scenario"}
      responses:
        "200":
          description: The settings with the runs that prove them, or why there are none.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/TuneReply"}
          x-content-by-accept:
            text/csv:
              schema: {$ref: "#/components/schemas/ScenarioTable"}
            text/event-stream:
              schema:
                description: The `data` of one message, which is `progress`, `result` or `error`.
                oneOf:
                  - $ref: "#/components/schemas/Progress"
                  - $ref: "#/components/schemas/TuneReply"
                  - $ref: "#/components/schemas/Problem"
              example: {fraction: 0.25}
        "422": {$ref: "#/components/responses/Invalid"}
        default: {$ref: "#/components/responses/Failure"}

  /scenarios/remedies:
    parameters:
      - $ref: "#/components/parameters/Pretty"
    post:
      operationId: findRemedies
      tags: [Scenarios]
      summary: Find the changes that would meet the objective
      description: |
        Tries larger and smaller sizes, a bounded queue, `maxQueueMillis`, `LIFO`, shorter waits for
        permits, and fewer or budgeted retries. If no one change is enough, it tries pairs. The best
        ones are run again on other seeds.
      parameters:
        - $ref: "#/components/parameters/Set"
        - $ref: "#/components/parameters/Series"
      requestBody: {$ref: "#/components/requestBodies/Scenario"}
      responses:
        "200":
          description: The changes that help, best first, and those that do not.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/RemediesReply"}
          x-content-by-accept:
            text/csv:
              schema: {$ref: "#/components/schemas/ScenarioTable"}
            text/event-stream:
              schema:
                description: The `data` of one message, which is `progress`, `result` or `error`.
                oneOf:
                  - $ref: "#/components/schemas/Progress"
                  - $ref: "#/components/schemas/RemediesReply"
                  - $ref: "#/components/schemas/Problem"
              example: {fraction: 0.25}
        "422": {$ref: "#/components/responses/Invalid"}
        default: {$ref: "#/components/responses/Failure"}

  /scenarios/draft:
    parameters:
      - $ref: "#/components/parameters/Pretty"
    post:
      operationId: draftScenario
      tags: [Scenarios]
      summary: Draft a scenario from a trace or from Spring Boot's metrics
      description: |
        The body is a trace, as for `/simulations`, or the text of `/actuator/prometheus`: one scrape,
        or better two joined end to end, with up to 500,000 series of requests and connections.
        The parameters say how the service was set up **while it was recorded**, and replace what
        the metrics show. A share is of a request's own time, which has no queueing in it.
      parameters:
        - name: threads
          in: query
          description: The most threads that serve requests. The guess is 200.
          schema: {type: integer, minimum: 1, maximum: 1000000}
        - name: connections
          in: query
          description: The size of the connection pool. With only its share, the guess is 10.
          schema: {type: integer, minimum: 1, maximum: 1000000}
        - name: connectionShare
          in: query
          description: For how much of its time a request holds a connection. The guess is 1.
          schema: {$ref: "#/components/schemas/Fraction"}
        - name: cores
          in: query
          schema: {type: number, minimum: 0.001, maximum: 1000000}
        - name: cpuShare
          in: query
          description: For how much of its time a request computes. The guess is 0.1.
          schema: {$ref: "#/components/schemas/Fraction"}
        - name: timeoutMillis
          in: query
          description: How long callers wait for each attempt.
          schema: {type: number, minimum: 0.001}
        - name: retries
          in: query
          description: How often callers try again.
          schema: {type: integer, minimum: 0, maximum: 10000}
        - $ref: "#/components/parameters/Seed"
        - $ref: "#/components/parameters/StartColumn"
        - $ref: "#/components/parameters/EndColumn"
        - $ref: "#/components/parameters/DurationColumn"
        - $ref: "#/components/parameters/TimeUnit"
        - $ref: "#/components/parameters/DurationUnit"
        - $ref: "#/components/parameters/TimeFormat"
        - $ref: "#/components/parameters/Stamp"
        - $ref: "#/components/parameters/Where"
        - $ref: "#/components/parameters/SkipBadRows"
        - $ref: "#/components/parameters/Spread"
      requestBody:
        required: true
        content:
          text/plain:
            schema: {type: string, description: A trace or metrics. The content type is ignored.}
            example: |
              http_server_requests_seconds_count{method="GET",status="200",uri="/item"} 9000
              http_server_requests_seconds_sum{method="GET",status="200",uri="/item"} 450
              process_uptime_seconds 100
      responses:
        "200":
          description: A scenario on which every question runs as it is.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/DraftReply"}
              example:
                summary: "Drafted from one scrape, after an uptime of 100 s: 90 requests a second, …"
                scenario:
                  seconds: 150
                  pools: {http: {model: TOMCAT, corePoolSize: 10, maximumPoolSize: 200}}
                  tasks:
                    get-item:
                      pool: http
                      steps:
                        - waitMillis: {distribution: LOGNORMAL, p50Millis: 39.4, p99Millis: 197}
                  sources:
                    get-item: {task: get-item, arrivals: {distribution: POISSON, ratePerSecond: 90}}
                  objective: {p99ResponseMillis: 400, failedFraction: 0.01}
                guesses:
                  - {path: pools.http.maximumPoolSize, why: This is Tomcat's default. …}
                warnings:
                  - {code: ONE_SCRAPE, detail: One scrape gives only means over all the uptime …}
                yaml: "# Drafted from one scrape, …"
          x-content-by-accept:
            text/event-stream:
              schema:
                description: The `data` of one message, which is `progress`, `result` or `error`.
                oneOf:
                  - $ref: "#/components/schemas/Progress"
                  - $ref: "#/components/schemas/DraftReply"
                  - $ref: "#/components/schemas/Problem"
              example: {fraction: 0}
        "422": {$ref: "#/components/responses/Invalid"}
        default: {$ref: "#/components/responses/Failure"}

  /scenarios/edit:
    parameters:
      - $ref: "#/components/parameters/Pretty"
    post:
      operationId: editScenario
      tags: [Scenarios]
      summary: Check a scenario, and write settings into its text
      description: |
        Runs nothing. The text keeps its comments and its layout. It may have up to 1 MiB. A value
        that an alias shares cannot be set alone, and gets a 422.
      parameters:
        - $ref: "#/components/parameters/Set"
      requestBody: {$ref: "#/components/requestBodies/Scenario"}
      responses:
        "200":
          description: The scenario with the settings in it, as text and as data.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/EditReply"}
              example: {yaml: "seconds: 60 # …", scenario: {seconds: 60}, warnings: []}
        "422": {$ref: "#/components/responses/Invalid"}
        default: {$ref: "#/components/responses/Failure"}

  /access:
    get:
      operationId: getAccess
      tags: [Service]
      summary: What the caller's token allows
      parameters:
        - $ref: "#/components/parameters/Pretty"
      responses:
        "200":
          description: It is `READ` for the read token, and `FULL` for any other caller who is let in.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Access"}
              example: {access: FULL}
        "422": {$ref: "#/components/responses/Invalid"}
        default: {$ref: "#/components/responses/Failure"}

  /healthz:
    get:
      operationId: getHealth
      tags: [Service]
      summary: Whether this server should get requests
      description: It is a 503 while the server drains (`BUSY`) or storage fails (`STORAGE_FAILED`).
      security: []
      parameters:
        - $ref: "#/components/parameters/Pretty"
      responses:
        "200":
          description: It is healthy.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Health"}
              example: {status: ok, version: 1.0.0}
        "422": {$ref: "#/components/responses/Invalid"}
        default: {$ref: "#/components/responses/Failure"}

  /metrics:
    get:
      operationId: getMetrics
      tags: [Service]
      summary: The server's requests, latency, executors, memory and commits
      responses:
        "200":
          description: The Prometheus text format.
          content:
            text/plain; version=0.0.4:
              schema: {type: string}
              example: |
                # TYPE steppool_executors gauge
                steppool_executors 1
        "422": {$ref: "#/components/responses/Invalid"}
        default: {$ref: "#/components/responses/Failure"}

  /openapi.yaml:
    get:
      operationId: getOpenApi
      tags: [Service]
      summary: This document
      security: []
      responses:
        "200":
          description: OpenAPI 3.1.
          content:
            application/yaml:
              schema: {type: string}
              example: "openapi: 3.1.0"
        "422": {$ref: "#/components/responses/Invalid"}
        default: {$ref: "#/components/responses/Failure"}

  /:
    get:
      operationId: getDashboard
      tags: [Service]
      summary: The dashboard
      security: []
      responses:
        "200":
          description: Its page.
          content:
            text/html:
              schema: {type: string}
              example: <!doctype html>
        "404": {$ref: "#/components/responses/NotFound"}
        "422": {$ref: "#/components/responses/Invalid"}
        default: {$ref: "#/components/responses/Failure"}

  /assets/{name}:
    get:
      operationId: getAsset
      tags: [Service]
      summary: A file of the dashboard
      security: []
      parameters:
        - {name: name, in: path, required: true, schema: {type: string}, example: chart.js}
      responses:
        "200":
          description: The file.
          content:
            text/javascript:
              schema: {type: string}
              example: export {};
            text/css:
              schema: {type: string}
            text/html:
              schema: {type: string}
            image/svg+xml:
              schema: {type: string}
            application/yaml:
              schema: {type: string}
        "404": {$ref: "#/components/responses/NotFound"}
        "422": {$ref: "#/components/responses/Invalid"}
        default: {$ref: "#/components/responses/Failure"}

  /assets/{folder}/{name}:
    get:
      operationId: getFolderAsset
      tags: [Service]
      summary: A file in one of the dashboard's folders
      security: []
      parameters:
        - {name: folder, in: path, required: true, schema: {type: string}, example: shared}
        - {name: name, in: path, required: true, schema: {type: string}, example: dom.js}
      responses:
        "200":
          description: The file.
          content:
            text/javascript:
              schema: {type: string}
              example: export {};
            text/css:
              schema: {type: string}
            image/svg+xml:
              schema: {type: string}
            application/yaml:
              schema: {type: string}
        "404": {$ref: "#/components/responses/NotFound"}
        "422": {$ref: "#/components/responses/Invalid"}
        default: {$ref: "#/components/responses/Failure"}

components:
  securitySchemes:
    bearerToken:
      type: http
      scheme: bearer
      description: Needed when the server has a token. The read token allows only `GET` and `HEAD`.
    readTokenInQuery:
      type: apiKey
      in: query
      name: access_token
      description: The read token, for `EventSource`, which cannot set headers.

  parameters:
    Id:
      name: id
      in: path
      required: true
      schema: {$ref: "#/components/schemas/Name"}
      example: demo
    Pretty:
      name: pretty
      in: query
      description: Indents the reply. It needs no value.
      schema: {type: boolean}
    Limit:
      name: limit
      in: query
      schema: {type: integer, minimum: 1, maximum: 10000, default: 1000}
    WaitMillis:
      name: waitMillis
      in: query
      description: How long to wait, in real time, if there is nothing to report yet.
      schema: {type: integer, minimum: 0, maximum: 60000, default: 0}
    AtVersion:
      name: atVersion
      in: query
      description: As it was at this version. The future is a 422, and so is giving `atStep` too.
      schema: {$ref: "#/components/schemas/Count"}
    AtStep:
      name: atStep
      in: query
      description: As it was at the last moment when the clock read this, also inside a jump.
      schema: {$ref: "#/components/schemas/Count"}
    Series:
      name: series
      in: query
      description: Adds each run's timeline, in this many buckets. Not with CSV.
      schema: {type: integer, minimum: 1, maximum: 2000}
    Set:
      name: set
      in: query
      description: Changes one setting of the scenario. The value is YAML, and `null` removes it. Repeat it for more.
      schema: {type: array, items: {type: string}}
      example: [resources.db.size=2]
    Scaling:
      name: scaling
      in: query
      description: For a trace.
      schema: {$ref: "#/components/schemas/Scaling"}
    P99WaitMillis:
      name: p99WaitMillis
      in: query
      description: For a trace. A limit of the objective.
      schema: {$ref: "#/components/schemas/MillisLimit"}
    P99ResponseMillis:
      name: p99ResponseMillis
      in: query
      description: For a trace. A limit of the objective.
      schema: {$ref: "#/components/schemas/MillisLimit"}
    MeanWaitMillis:
      name: meanWaitMillis
      in: query
      description: For a trace. A limit of the objective.
      schema: {$ref: "#/components/schemas/MillisLimit"}
    LostFraction:
      name: lostFraction
      in: query
      description: For a trace. A limit of the objective.
      schema: {$ref: "#/components/schemas/Fraction"}
    Seed:
      name: seed
      in: query
      description: For a trace. It decides how `loadFactor` and coarse timestamps scatter tasks.
      schema: {$ref: "#/components/schemas/Seed"}
    StartColumn:
      name: startColumn
      in: query
      description: The trace's column of start times, by name, by dotted path or by position from 1.
      schema: {type: string, minLength: 1}
    EndColumn:
      name: endColumn
      in: query
      description: The trace's column of end times, likewise.
      schema: {type: string, minLength: 1}
    DurationColumn:
      name: durationColumn
      in: query
      description: The trace's column of durations, likewise.
      schema: {type: string, minLength: 1}
    TimeUnit:
      name: timeUnit
      in: query
      description: The unit of the trace's times, where they are numbers.
      schema: {type: string, enum: [ns, us, ms, s]}
    DurationUnit:
      name: durationUnit
      in: query
      description: The unit of the trace's durations. An access log needs it.
      schema: {type: string, enum: [ns, us, ms, s]}
    TimeFormat:
      name: timeFormat
      in: query
      description: >-
        How the trace's dates are written, as for `strptime`, with English names. A fraction may
        follow the seconds. `%s`, `%Z`, `%I` without `%p` and a week that gives no day are refused.
      schema: {type: string, minLength: 1}
    Stamp:
      name: stamp
      in: query
      description: Which end of its task a trace's time marks. An access log needs it.
      schema: {type: string, enum: [START, END]}
    Where:
      name: where
      in: query
      description: >-
        `column:value` keeps only the rows of a trace that have this value. `endpoint:/orders/{id}`
        keeps one endpoint, and `service:NAME` one service's spans.
      schema: {type: string, minLength: 1}
    SkipBadRows:
      name: skipBadRows
      in: query
      description: >-
        Skips and counts a trace's rows with a bad cell, instead of refusing it. It never skips past
        an unknown unit, an ambiguous date or number, or a stray quote that swallows lines.
      schema: {type: boolean, default: false}
    Spread:
      name: spread
      in: query
      description: >-
        Scatters tasks that share a whole-second timestamp over the step that the timestamps were
        rounded to, from a second to a minute.
      schema: {type: boolean, default: true}
    IfMatch:
      name: If-Match
      in: header
      description: |
        An `ETag` of this executor. If it has changed since, the reply is a 412. This header and
        `If-None-Match` also take a list, `*`, and a tag that a proxy has marked as weak.
      schema: {type: string}
    IfNoneMatch:
      name: If-None-Match
      in: header
      description: An `ETag` of this executor. If it is current, a read gets a 304 and a change a 412.
      schema: {type: string}

  headers:
    ETag:
      description: |
        Opaque, and shared by all routes of one executor. It changes with `version`, and differs for
        an executor that is created again under the same id.
      required: true
      schema: {type: string, pattern: '^"[^"]+"$'}

  requestBodies:
    Scenario:
      required: true
      description: YAML or JSON in UTF-8, up to 16 MiB, whatever the `Content-Type` says.
      content:
        application/json:
          schema: {$ref: "#/components/schemas/Scenario"}
          example:
            seconds: 60
            pools: {http: {model: TOMCAT, corePoolSize: 10, maximumPoolSize: 200}}
            resources: {db: {size: 4}}
            tasks:
              order:
                pool: http
                steps:
                  - hold: db
                    steps: [{waitMillis: {distribution: EXPONENTIAL, meanMillis: 50}}]
            sources:
              web: {task: order, arrivals: {distribution: POISSON, ratePerSecond: 70}}
            objective: {p99ResponseMillis: 400}
        application/yaml:
          schema: {type: string, description: "The same document as text, bare or as one JSON string."}
    Creation:
      required: true
      content:
        application/json:
          schema: {$ref: "#/components/schemas/CreationRequest"}
          example: {corePoolSize: 1, maximumPoolSize: 2, queueCapacity: 5, threads: [a]}

  responses:
    Created:
      description: The new executor's summary.
      headers:
        ETag: {$ref: "#/components/headers/ETag"}
        Location:
          description: The executor's path.
          required: true
          schema: {type: string, pattern: "^/executors/[A-Za-z0-9_-]{1,100}$"}
      content:
        application/json:
          schema: {$ref: "#/components/schemas/CreationReply"}
          example:
            id: demo
            version: 1
            step: 0
            lastSeq: 1
            state: RUNNING
            runState: RUNNING
            ctl: -536870911
            config: {model: MANUAL, corePoolSize: 1, maximumPoolSize: 2, keepAliveSteps: 60,
                     queueCapacity: 5, rejectionPolicy: ABORT, allowCoreThreadTimeOut: false,
                     terminatedHookSteps: 0}
            stats: {poolSize: 1, activeCount: 0, queueSize: 0, largestPoolSize: 1,
                    largestQueueSize: 0, submitted: 0, completed: 0, interrupted: 0, rejected: 0,
                    discarded: 0, dropped: 0, callerRan: 0, cancelled: 0, drained: 0}
            warnings: []
    NotModified:
      description: The executor has not changed since the `ETag` in `If-None-Match`.
      headers:
        ETag: {$ref: "#/components/headers/ETag"}
    NotFound:
      description: "`NOT_FOUND`: there is no such executor, task or file."
      content:
        application/problem+json:
          schema: {$ref: "#/components/schemas/Problem"}
          example: {title: Not Found, status: 404, code: NOT_FOUND,
                    detail: There is no executor with the id demo.}
    Conflict:
      description: |
        `EXECUTOR_EXISTS`; `DUPLICATE_TASK_ID`, for an id used before, whatever became of that task;
        or `WRONG_MODEL`, for a command that the executor's model lacks.
      content:
        application/problem+json:
          schema: {$ref: "#/components/schemas/Problem"}
          example: {title: Conflict, status: 409, code: DUPLICATE_TASK_ID, field: taskId,
                    detail: The task id t1 was used before.}
    Stale:
      description: "`VERSION_MISMATCH`: `If-Match` is stale, or a change's `If-None-Match` is current."
      content:
        application/problem+json:
          schema: {$ref: "#/components/schemas/Problem"}
          example: {title: Precondition Failed, status: 412, code: VERSION_MISMATCH,
                    detail: The executor is now at version 5.}
    Invalid:
      description: "`INVALID`: a field or parameter is unknown, missing, mistyped or out of range."
      content:
        application/problem+json:
          schema: {$ref: "#/components/schemas/Problem"}
          example: {title: Unprocessable Content, status: 422, code: INVALID,
                    field: "commands[3].durationSteps",
                    detail: "commands[3].durationSteps must be from 1 to 1000000."}
    Failure:
      description: |
        What any request can meet.

        | Status | `code` | Cause |
        |---|---|---|
        | 400 | `MALFORMED` | The body is not valid JSON or YAML, or repeats a key. |
        | 401 | `UNAUTHORIZED` | The token is missing or wrong. |
        | 403 | `FORBIDDEN` | A change with the read token, or a foreign `Origin` or `Host`. |
        | 413 | `TOO_LARGE` | JSON over 16 MiB, a trace over 2 GiB, or a batch past its limits. |
        | 500 | `REPLAY_MISMATCH` | History replays differently. Export and delete still work. |
        | 503 | `BUSY`, `STORAGE_FAILED` | Nothing changed. Try again after `Retry-After`. |
        | 503 | `OUTCOME_UNKNOWN` | The database went away mid-commit. Read before you retry. |
        | 507 | `OUT_OF_CAPACITY` | The limit on memory or on executors is reached. |
      headers:
        WWW-Authenticate:
          description: With a 401.
          schema: {type: string, pattern: ^Bearer}
        Retry-After:
          description: In seconds, with `BUSY` and `STORAGE_FAILED`.
          schema: {type: string, pattern: "^[0-9]+$"}
      content:
        application/problem+json:
          schema:
            allOf:
              - $ref: "#/components/schemas/Problem"
              - type: object
                properties:
                  status: {type: integer, enum: [400, 401, 403, 413, 500, 503, 507]}
          example: {title: Bad Request, status: 400, code: MALFORMED,
                    detail: "The body is not valid JSON at line 1, column 17."}

  schemas:
    # Values

    Name:
      description: An executor id, thread name or task id. Case matters.
      type: string
      pattern: "^[A-Za-z0-9_-]{1,100}$"
    Count: {type: integer, format: int64, minimum: 0}
    Version:
      description: How many commands are recorded. One that changed nothing is not.
      type: integer
      format: int64
      minimum: 0
    Clock:
      description: The executor's clock, in steps since its creation. It cannot pass 2^53 - 1.
      type: integer
      format: int64
      minimum: 0
      maximum: 9007199254740991
    Seq:
      description: An event's place in the log, from 1.
      type: integer
      format: int64
      minimum: 1
    RunState: {type: string, enum: [RUNNING, SHUTDOWN, STOP, TIDYING, TERMINATED]}
    ExecutorState:
      description: The three-valued view of `runState`.
      type: string
      enum: [RUNNING, SHUTTING_DOWN, TERMINATED]
    Ctl:
      description: The JDK's control word. The top 3 bits are the run state, the rest count threads.
      type: integer
      format: int32
    Problem:
      description: An error, as RFC 9457 problem details.
      type: object
      additionalProperties: false
      required: [title, status, code, detail]
      properties:
        title: {type: string, description: The status phrase.}
        status: {type: integer, minimum: 400, maximum: 599}
        code:
          description: Stable, for programs.
          type: string
          enum: [MALFORMED, UNAUTHORIZED, FORBIDDEN, NOT_FOUND, METHOD_NOT_ALLOWED, EXECUTOR_EXISTS,
                 DUPLICATE_TASK_ID, WRONG_MODEL, VERSION_MISMATCH, TOO_LARGE, INVALID,
                 REPLAY_MISMATCH, BUSY, STORAGE_FAILED, OUTCOME_UNKNOWN, OUT_OF_CAPACITY]
        detail: {type: string, minLength: 1, description: For people. The wording may change.}
        field: {type: string, description: "The one field or parameter at fault, if there is one."}
        line: {type: integer, minimum: 1, description: The line of the scenario that is at fault.}
        options: {$ref: "#/components/schemas/NamedOptions"}
        choices:
          description: The ways in which a trace could be read. Send it again with the options of one.
          type: array
          minItems: 1
          items:
            type: object
            additionalProperties: false
            required: [label, options]
            properties:
              label: {type: string}
              options: {$ref: "#/components/schemas/NamedOptions"}
    NamedOptions:
      description: The options that a text names, in order, with any value that it suggests.
      type: array
      minItems: 1
      items:
        type: object
        additionalProperties: false
        required: [name]
        properties:
          name: {type: string}
          value: {type: string}

    # Configuration

    Model:
      description: |
        `MANUAL` (the default) has threads that you add by name. `JDK` and `TOMCAT` create theirs on
        demand, as the real executors do.
      type: string
      enum: [MANUAL, JDK, TOMCAT]
    CorePoolSize:
      description: In `MANUAL`, 1 to 1,000.
      type: integer
      minimum: 0
      maximum: 10000
    MaximumPoolSize:
      description: At least, and by default, max(`corePoolSize`, 1). In `MANUAL`, up to 1,000.
      type: integer
      minimum: 1
      maximum: 2147483647
    KeepAliveSteps:
      description: How long a thread above the core size may idle. By default 60.
      type: integer
      minimum: 0
      maximum: 1000000
    QueueCapacity:
      description: |
        In `MANUAL`, 1 to 100,000, which is the default. Otherwise the default is -1, unbounded.
        0 is a direct hand-off, in `JDK` only, and a live executor cannot change to or from it.
      type: integer
      minimum: -1
      maximum: 2147483647
    RejectionPolicy:
      description: By default `ABORT`. `DISCARD_OLDEST` needs a `queueCapacity` other than 0.
      type: string
      enum: [ABORT, DISCARD, CALLER_RUNS, DISCARD_OLDEST]
    AllowCoreThreadTimeOut:
      description: By default false. True needs `keepAliveSteps` above 0, and is not for `MANUAL`.
      type: boolean
    TerminatedHookSteps:
      description: How long the executor stays in `TIDYING`. By default 0.
      type: integer
      minimum: 0
      maximum: 1000000
    Config:
      type: object
      additionalProperties: false
      required: [model, corePoolSize, maximumPoolSize, keepAliveSteps, queueCapacity,
                 rejectionPolicy, allowCoreThreadTimeOut, terminatedHookSteps]
      properties:
        model: {$ref: "#/components/schemas/Model"}
        corePoolSize: {$ref: "#/components/schemas/CorePoolSize"}
        maximumPoolSize: {$ref: "#/components/schemas/MaximumPoolSize"}
        keepAliveSteps: {$ref: "#/components/schemas/KeepAliveSteps"}
        queueCapacity: {$ref: "#/components/schemas/QueueCapacity"}
        rejectionPolicy: {$ref: "#/components/schemas/RejectionPolicy"}
        allowCoreThreadTimeOut: {$ref: "#/components/schemas/AllowCoreThreadTimeOut"}
        terminatedHookSteps: {$ref: "#/components/schemas/TerminatedHookSteps"}

    # Executors

    CreationRequest:
      type: object
      additionalProperties: false
      required: [corePoolSize]
      properties:
        model: {$ref: "#/components/schemas/Model"}
        corePoolSize: {$ref: "#/components/schemas/CorePoolSize"}
        maximumPoolSize: {$ref: "#/components/schemas/MaximumPoolSize"}
        keepAliveSteps: {$ref: "#/components/schemas/KeepAliveSteps"}
        queueCapacity: {$ref: "#/components/schemas/QueueCapacity"}
        rejectionPolicy: {$ref: "#/components/schemas/RejectionPolicy"}
        allowCoreThreadTimeOut: {$ref: "#/components/schemas/AllowCoreThreadTimeOut"}
        terminatedHookSteps: {$ref: "#/components/schemas/TerminatedHookSteps"}
        threads:
          description: Each is an `addThread`. One that the pool refuses is a 422.
          type: array
          items: {$ref: "#/components/schemas/Name"}
        commands: {$ref: "#/components/schemas/Commands"}
    CreationReply:
      description: The summary, with `results` if the request had `commands`.
      type: object
      additionalProperties: false
      required: [id, version, step, lastSeq, state, runState, ctl, config, stats, warnings]
      properties:
        id: {$ref: "#/components/schemas/Name"}
        version: {$ref: "#/components/schemas/Version"}
        step: {$ref: "#/components/schemas/Clock"}
        lastSeq: {$ref: "#/components/schemas/Count"}
        state: {$ref: "#/components/schemas/ExecutorState"}
        runState: {$ref: "#/components/schemas/RunState"}
        ctl: {$ref: "#/components/schemas/Ctl"}
        config: {$ref: "#/components/schemas/Config"}
        stats: {$ref: "#/components/schemas/Stats"}
        warnings: {$ref: "#/components/schemas/Warnings"}
        results: {$ref: "#/components/schemas/Results"}
    Summary:
      type: object
      additionalProperties: false
      required: [id, version, step, lastSeq, state, runState, ctl, config, stats, warnings]
      properties:
        id: {$ref: "#/components/schemas/Name"}
        version: {$ref: "#/components/schemas/Version"}
        step: {$ref: "#/components/schemas/Clock"}
        lastSeq: {$ref: "#/components/schemas/Count"}
        state: {$ref: "#/components/schemas/ExecutorState"}
        runState: {$ref: "#/components/schemas/RunState"}
        ctl: {$ref: "#/components/schemas/Ctl"}
        config: {$ref: "#/components/schemas/Config"}
        stats: {$ref: "#/components/schemas/Stats"}
        warnings: {$ref: "#/components/schemas/Warnings"}
    State:
      type: object
      additionalProperties: false
      required: [id, version, step, lastSeq, state, runState, ctl, config, stats, warnings, result,
                 threads, queue]
      properties:
        id: {$ref: "#/components/schemas/Name"}
        version: {$ref: "#/components/schemas/Version"}
        step: {$ref: "#/components/schemas/Clock"}
        lastSeq: {$ref: "#/components/schemas/Count"}
        state: {$ref: "#/components/schemas/ExecutorState"}
        runState: {$ref: "#/components/schemas/RunState"}
        ctl: {$ref: "#/components/schemas/Ctl"}
        config: {$ref: "#/components/schemas/Config"}
        stats: {$ref: "#/components/schemas/Stats"}
        warnings: {$ref: "#/components/schemas/Warnings"}
        deadlock: {$ref: "#/components/schemas/Deadlock"}
        result:
          description: The state, the threads and the queue as lines of text.
          type: array
          minItems: 1
          items:
            type: string
            pattern: '^(EXECUTOR:(RUNNING|SHUTTING_DOWN|TERMINATED)|THREAD:[\w-]+:(IDLE:\d+|(RUNNING|STOPPING):[\w-]+:(\d+|OPEN|WAITING))|QUEUED:[\w-]+)$'
        threads:
          description: By the bytes of their names in `MANUAL`, and otherwise by number.
          type: array
          items: {$ref: "#/components/schemas/Thread"}
        queue:
          description: Task ids, oldest first.
          type: array
          items: {$ref: "#/components/schemas/Name"}
    Stats:
      description: "`submitted` is `activeCount` + `queueSize` + the counters after it."
      type: object
      additionalProperties: false
      required: [poolSize, activeCount, queueSize, largestPoolSize, largestQueueSize, submitted,
                 completed, interrupted, rejected, discarded, dropped, callerRan, cancelled,
                 drained]
      properties:
        poolSize: {$ref: "#/components/schemas/Count"}
        activeCount: {$ref: "#/components/schemas/Count", description: Threads that hold a task.}
        queueSize: {$ref: "#/components/schemas/Count"}
        largestPoolSize: {$ref: "#/components/schemas/Count"}
        largestQueueSize: {$ref: "#/components/schemas/Count"}
        submitted: {$ref: "#/components/schemas/Count"}
        completed: {$ref: "#/components/schemas/Count"}
        failed: {$ref: "#/components/schemas/Count", description: Absent while it is 0.}
        interrupted: {$ref: "#/components/schemas/Count", description: Cut short by shutdownNow.}
        rejected: {$ref: "#/components/schemas/Count"}
        discarded: {$ref: "#/components/schemas/Count", description: Never let in and never run.}
        dropped: {$ref: "#/components/schemas/Count", description: Pushed out by DISCARD_OLDEST.}
        callerRan: {$ref: "#/components/schemas/Count"}
        cancelled: {$ref: "#/components/schemas/Count"}
        drained: {$ref: "#/components/schemas/Count", description: Dequeued by shutdownNow.}
    Warnings:
      type: array
      items: {$ref: "#/components/schemas/Warning"}
    Warning:
      type: object
      additionalProperties: false
      required: [code, detail]
      properties:
        code:
          description: |
            `MAX_UNREACHABLE`: an unbounded queue keeps a `JDK` pool below its maximum.
            `SILENT_LOSS`: the policy loses tasks and tells no one.
            `NO_THREADS`: tasks are queued, and no thread could take them.
            `DEADLOCK`: see `deadlock`.
            `WAITS_FOR_LOST_TASK`: a running task waits for one that was discarded, dropped or drained.
            The last two are only in the state and in a step's reply.
          type: string
          enum: [MAX_UNREACHABLE, SILENT_LOSS, NO_THREADS, DEADLOCK, WAITS_FOR_LOST_TASK]
        detail: {type: string, minLength: 1}
        options: {$ref: "#/components/schemas/NamedOptions"}
    Deadlock:
      description: Present with the warning `DEADLOCK`.
      type: object
      additionalProperties: false
      required: [kind, taskCount, waits]
      properties:
        kind:
          description: Running tasks wait for each other, or for queued tasks that no thread can reach.
          type: string
          enum: [CIRCLE, STARVATION]
        taskCount: {type: integer, minimum: 1, description: The tasks that wait so.}
        waits:
          description: One for each of the first 100 of them. A circle is in its order.
          type: array
          minItems: 1
          maxItems: 100
          items:
            type: object
            additionalProperties: false
            required: [taskId, threadName, awaitedTaskId]
            properties:
              taskId: {$ref: "#/components/schemas/Name"}
              threadName: {$ref: "#/components/schemas/Name"}
              awaitedTaskId: {$ref: "#/components/schemas/Name"}
    Thread:
      oneOf:
        - $ref: "#/components/schemas/IdleThread"
        - $ref: "#/components/schemas/BusyThread"
      discriminator:
        propertyName: state
        mapping:
          IDLE: "#/components/schemas/IdleThread"
          RUNNING: "#/components/schemas/BusyThread"
          STOPPING: "#/components/schemas/BusyThread"
    IdleThread:
      type: object
      additionalProperties: false
      required: [threadName, state, idleSteps]
      properties:
        threadName: {$ref: "#/components/schemas/Name"}
        state: {type: string, enum: [IDLE]}
        idleSteps: {$ref: "#/components/schemas/Count"}
    BusyThread:
      type: object
      additionalProperties: false
      required: [threadName, state, taskId, remainingSteps]
      properties:
        threadName: {$ref: "#/components/schemas/Name"}
        state: {type: string, enum: [RUNNING, STOPPING]}
        taskId: {$ref: "#/components/schemas/Name"}
        remainingSteps:
          description: Null while the task is open or waits.
          type: [integer, "null"]
          minimum: 1
          maximum: 1000000
        open: {type: boolean, const: true}
        waitingFor: {$ref: "#/components/schemas/WaitingFor"}
    WaitingFor:
      description: Those of `waitsFor` that still hold the task up. Absent when none does.
      type: array
      minItems: 1
      items: {$ref: "#/components/schemas/Name"}
    ExecutorPage:
      type: object
      additionalProperties: false
      required: [executors, next]
      properties:
        executors: {type: array, items: {$ref: "#/components/schemas/Summary"}}
        next: {$ref: "#/components/schemas/NextId"}
        total: {type: integer, format: int64, minimum: 0, description: Present with `?total=true`.}
    NextId:
      description: The `after` of the next page, or null on the last.
      type: [string, "null"]
    Deletion:
      type: object
      additionalProperties: false
      required: [deleted]
      properties:
        deleted: {$ref: "#/components/schemas/Count"}

    # Commands: what goes into each one's route, and into a batch

    DurationSteps: {type: integer, minimum: 1, maximum: 1000000}
    NewTaskId:
      description: Never used before in this executor. By default an unused `task-N`.
      type: string
      pattern: "^[A-Za-z0-9_-]{1,100}$"
    Interruptible:
      description: Whether `shutdownNow` cuts the task short. By default true.
      type: boolean
    Open:
      description: True, in place of `durationSteps`, holds the thread until `completeTask`.
      type: boolean
    WaitsFor:
      description: |
        Once started, the task keeps its thread until these have ended, and only then runs its
        steps. They may be submitted later. One that is discarded, dropped or drained never ends.
      type: array
      maxItems: 100
      items: {$ref: "#/components/schemas/Name"}
    Failed:
      description: Whether the task ends as `FAILED`. Its thread lives on. By default false.
      type: boolean
    Steps:
      description: By default 1. With `until` it is a cap, by default 10^12.
      type: integer
      format: int64
      minimum: 1
      maximum: 1000000000000
    Until:
      description: |
        Run to the first step with an event, to no running or queued task, or to termination. No
        step runs if that already holds.
      type: string
      enum: [EVENT, IDLE, TERMINATED]
    AddThreadRequest:
      type: object
      additionalProperties: false
      required: [threadName]
      properties:
        threadName: {$ref: "#/components/schemas/Name"}
    SubmitTaskRequest:
      description: Has either `durationSteps` or `open`.
      type: object
      additionalProperties: false
      properties:
        taskId: {$ref: "#/components/schemas/NewTaskId"}
        durationSteps: {$ref: "#/components/schemas/DurationSteps"}
        interruptible: {$ref: "#/components/schemas/Interruptible"}
        open: {$ref: "#/components/schemas/Open"}
        waitsFor: {$ref: "#/components/schemas/WaitsFor"}
    CompleteTaskRequest:
      type: object
      additionalProperties: false
      properties:
        failed: {$ref: "#/components/schemas/Failed"}
    StepRequest:
      type: object
      additionalProperties: false
      properties:
        steps: {$ref: "#/components/schemas/Steps"}
        until: {$ref: "#/components/schemas/Until"}
    ConfigureRequest:
      description: An absent field keeps its value. `model` and `terminatedHookSteps` cannot change.
      type: object
      additionalProperties: false
      properties:
        model: {$ref: "#/components/schemas/Model"}
        corePoolSize: {$ref: "#/components/schemas/CorePoolSize"}
        maximumPoolSize: {$ref: "#/components/schemas/MaximumPoolSize"}
        keepAliveSteps: {$ref: "#/components/schemas/KeepAliveSteps"}
        queueCapacity: {$ref: "#/components/schemas/QueueCapacity"}
        rejectionPolicy: {$ref: "#/components/schemas/RejectionPolicy"}
        allowCoreThreadTimeOut: {$ref: "#/components/schemas/AllowCoreThreadTimeOut"}
        terminatedHookSteps: {$ref: "#/components/schemas/TerminatedHookSteps"}
    BatchRequest:
      type: object
      additionalProperties: false
      required: [commands]
      properties:
        commands: {$ref: "#/components/schemas/Commands"}
    Commands:
      type: array
      maxItems: 50000
      items: {$ref: "#/components/schemas/Command"}
    Command:
      oneOf:
        - $ref: "#/components/schemas/AddThreadCommand"
        - $ref: "#/components/schemas/ShutdownThreadCommand"
        - $ref: "#/components/schemas/SubmitTaskCommand"
        - $ref: "#/components/schemas/CancelTaskCommand"
        - $ref: "#/components/schemas/CompleteTaskCommand"
        - $ref: "#/components/schemas/StepCommand"
        - $ref: "#/components/schemas/ShutdownCommand"
        - $ref: "#/components/schemas/ShutdownNowCommand"
        - $ref: "#/components/schemas/PrestartCommand"
        - $ref: "#/components/schemas/ConfigureCommand"
      discriminator:
        propertyName: op
        mapping:
          addThread: "#/components/schemas/AddThreadCommand"
          shutdownThread: "#/components/schemas/ShutdownThreadCommand"
          submitTask: "#/components/schemas/SubmitTaskCommand"
          cancelTask: "#/components/schemas/CancelTaskCommand"
          completeTask: "#/components/schemas/CompleteTaskCommand"
          step: "#/components/schemas/StepCommand"
          shutdown: "#/components/schemas/ShutdownCommand"
          shutdownNow: "#/components/schemas/ShutdownNowCommand"
          prestartCoreThreads: "#/components/schemas/PrestartCommand"
          configure: "#/components/schemas/ConfigureCommand"
    AddThreadCommand:
      type: object
      additionalProperties: false
      required: [op, threadName]
      properties:
        op: {type: string, enum: [addThread]}
        threadName: {$ref: "#/components/schemas/Name"}
    ShutdownThreadCommand:
      type: object
      additionalProperties: false
      required: [op, threadName]
      properties:
        op: {type: string, enum: [shutdownThread]}
        threadName: {$ref: "#/components/schemas/Name"}
    SubmitTaskCommand:
      description: Has either `durationSteps` or `open`.
      type: object
      additionalProperties: false
      required: [op]
      properties:
        op: {type: string, enum: [submitTask]}
        taskId: {$ref: "#/components/schemas/NewTaskId"}
        durationSteps: {$ref: "#/components/schemas/DurationSteps"}
        interruptible: {$ref: "#/components/schemas/Interruptible"}
        open: {$ref: "#/components/schemas/Open"}
        waitsFor: {$ref: "#/components/schemas/WaitsFor"}
    CompleteTaskCommand:
      type: object
      additionalProperties: false
      required: [op, taskId]
      properties:
        op: {type: string, enum: [completeTask]}
        taskId: {$ref: "#/components/schemas/Name"}
        failed: {$ref: "#/components/schemas/Failed"}
    CancelTaskCommand:
      type: object
      additionalProperties: false
      required: [op, taskId]
      properties:
        op: {type: string, enum: [cancelTask]}
        taskId: {$ref: "#/components/schemas/Name"}
    StepCommand:
      type: object
      additionalProperties: false
      required: [op]
      properties:
        op: {type: string, enum: [step]}
        steps: {$ref: "#/components/schemas/Steps"}
        until: {$ref: "#/components/schemas/Until"}
    ShutdownCommand:
      type: object
      additionalProperties: false
      required: [op]
      properties:
        op: {type: string, enum: [shutdown]}
    ShutdownNowCommand:
      type: object
      additionalProperties: false
      required: [op]
      properties:
        op: {type: string, enum: [shutdownNow]}
    PrestartCommand:
      type: object
      additionalProperties: false
      required: [op]
      properties:
        op: {type: string, enum: [prestartCoreThreads]}
    ConfigureCommand:
      type: object
      additionalProperties: false
      required: [op]
      properties:
        op: {type: string, enum: [configure]}
        model: {$ref: "#/components/schemas/Model"}
        corePoolSize: {$ref: "#/components/schemas/CorePoolSize"}
        maximumPoolSize: {$ref: "#/components/schemas/MaximumPoolSize"}
        keepAliveSteps: {$ref: "#/components/schemas/KeepAliveSteps"}
        queueCapacity: {$ref: "#/components/schemas/QueueCapacity"}
        rejectionPolicy: {$ref: "#/components/schemas/RejectionPolicy"}
        allowCoreThreadTimeOut: {$ref: "#/components/schemas/AllowCoreThreadTimeOut"}
        terminatedHookSteps: {$ref: "#/components/schemas/TerminatedHookSteps"}

    # Commands: what each one's route replies, and its entry in a batch's results

    AddThreadRefusal:
      description: Why the result is false.
      type: string
      enum: [SHUTDOWN_STARTED, NAME_IN_USE, POOL_FULL]
    ShutdownThreadRefusal:
      description: Why the result is false.
      type: string
      enum: [SHUTDOWN_STARTED, NO_SUCH_THREAD, ALREADY_STOPPING]
    CancelTaskRefusal:
      description: Why the result is false.
      type: string
      enum: [NOT_QUEUED]
    CompleteTaskRefusal:
      description: Why the result is false. `ALREADY_ENDING` means it was completed or interrupted.
      type: string
      enum: [NOT_RUNNING, ALREADY_ENDING]
    ShutdownRefusal:
      description: Why the result is false. `QUEUE_STRANDED` means no thread could empty the queue.
      type: string
      enum: [SHUTDOWN_STARTED, QUEUE_STRANDED]
    SubmitOutcome:
      description: |
        `STARTED:thread`, `QUEUED`, `QUEUED:DROPPED:task`, `REJECTED`, `DISCARDED` or `CALLER_RAN`.
      type: string
      pattern: '^(STARTED:[\w-]+|QUEUED(:DROPPED:[\w-]+)?|REJECTED|DISCARDED|CALLER_RAN)$'
    Admission:
      description: The first word of `result`.
      type: string
      enum: [STARTED, QUEUED, REJECTED, DISCARDED, CALLER_RAN]
    Rejection:
      description: |
        Why the task met the rejection policy or a shutdown, with the sizes and limits at that
        moment. Under `DISCARD_OLDEST`, both the new task and the dropped one have it.
      type: object
      additionalProperties: false
      required: [reason, detail, poolSize, activeCount, queueSize, corePoolSize, maximumPoolSize,
                 queueCapacity, rejectionPolicy]
      properties:
        reason:
          description: "`QUEUE_FULL` is `MANUAL`'s, which never grows by itself."
          type: string
          enum: [POOL_AND_QUEUE_FULL, QUEUE_FULL, SHUT_DOWN]
        detail: {type: string, minLength: 1, description: For people. The wording may change.}
        poolSize: {$ref: "#/components/schemas/Count"}
        activeCount: {$ref: "#/components/schemas/Count"}
        queueSize: {$ref: "#/components/schemas/Count"}
        corePoolSize: {$ref: "#/components/schemas/CorePoolSize"}
        maximumPoolSize: {$ref: "#/components/schemas/MaximumPoolSize"}
        queueCapacity: {$ref: "#/components/schemas/QueueCapacity"}
        rejectionPolicy: {$ref: "#/components/schemas/RejectionPolicy"}
    StepLines:
      description: |
        `COMPLETED:thread:task`, `FAILED:thread:task`, `INTERRUPTED:thread:task`,
        `STARTED:thread:task` and `REMOVED:thread`, by step and then by thread.
      type: array
      items:
        type: string
        pattern: '^((COMPLETED|FAILED|INTERRUPTED|STARTED):[\w-]+|REMOVED):[\w-]+$'
    StopReason:
      description: |
        The value of `until` if that holds; else `TERMINATED`; else `STEPS`. Only with `until`, it
        is `STALLED` when no later step could have an event, and the clock stops there. A stall with
        a `deadlock` is `DEADLOCK`.
      type: string
      enum: [EVENT, IDLE, TERMINATED, STEPS, STALLED, DEADLOCK]
    DrainedTasks:
      description: The ids that were queued, oldest first.
      type: array
      items: {$ref: "#/components/schemas/Name"}
    NoThreadsWarning:
      description: Present only while `NO_THREADS` holds.
      type: array
      minItems: 1
      maxItems: 1
      items: {$ref: "#/components/schemas/Warning"}
    StepWarnings:
      description: |
        Present only while `NO_THREADS`, `DEADLOCK` or `WAITS_FOR_LOST_TASK` holds. In a batch, only
        a step that stalls looks for the last two.
      type: array
      minItems: 1
      items: {$ref: "#/components/schemas/Warning"}
    Truncated:
      description: |
        Present only past 250,000 events. The command ran in full, but its `events` and a step's
        `result` are cut. The event log has the rest.
      type: boolean
      const: true
    AddThreadReply:
      type: object
      additionalProperties: false
      required: [result, version, step, events]
      properties:
        result: {type: boolean}
        reason: {$ref: "#/components/schemas/AddThreadRefusal"}
        version: {$ref: "#/components/schemas/Version"}
        step: {$ref: "#/components/schemas/Clock"}
        events: {$ref: "#/components/schemas/Events"}
    ShutdownThreadReply:
      type: object
      additionalProperties: false
      required: [result, version, step, events]
      properties:
        result: {type: boolean}
        reason: {$ref: "#/components/schemas/ShutdownThreadRefusal"}
        version: {$ref: "#/components/schemas/Version"}
        step: {$ref: "#/components/schemas/Clock"}
        events: {$ref: "#/components/schemas/Events"}
    SubmitTaskReply:
      type: object
      additionalProperties: false
      required: [result, outcome, taskId, version, step, events]
      properties:
        result: {$ref: "#/components/schemas/SubmitOutcome"}
        outcome: {$ref: "#/components/schemas/Admission"}
        rejection: {$ref: "#/components/schemas/Rejection"}
        taskId: {$ref: "#/components/schemas/Name"}
        warnings: {$ref: "#/components/schemas/NoThreadsWarning"}
        version: {$ref: "#/components/schemas/Version"}
        step: {$ref: "#/components/schemas/Clock"}
        events: {$ref: "#/components/schemas/Events"}
    CancelTaskReply:
      type: object
      additionalProperties: false
      required: [result, version, step, events]
      properties:
        result: {type: boolean}
        reason: {$ref: "#/components/schemas/CancelTaskRefusal"}
        version: {$ref: "#/components/schemas/Version"}
        step: {$ref: "#/components/schemas/Clock"}
        events: {$ref: "#/components/schemas/Events"}
    CompleteTaskReply:
      type: object
      additionalProperties: false
      required: [result, version, step, events]
      properties:
        result: {type: boolean}
        reason: {$ref: "#/components/schemas/CompleteTaskRefusal"}
        version: {$ref: "#/components/schemas/Version"}
        step: {$ref: "#/components/schemas/Clock"}
        events: {$ref: "#/components/schemas/Events"}
    StepReply:
      type: object
      additionalProperties: false
      required: [result, stopReason, version, step, events]
      properties:
        result: {$ref: "#/components/schemas/StepLines"}
        stopReason: {$ref: "#/components/schemas/StopReason"}
        warnings: {$ref: "#/components/schemas/StepWarnings"}
        deadlock: {$ref: "#/components/schemas/Deadlock"}
        truncated: {$ref: "#/components/schemas/Truncated"}
        version: {$ref: "#/components/schemas/Version"}
        step: {$ref: "#/components/schemas/Clock"}
        events: {$ref: "#/components/schemas/Events"}
    ShutdownReply:
      type: object
      additionalProperties: false
      required: [result, version, step, events]
      properties:
        result: {type: boolean}
        reason: {$ref: "#/components/schemas/ShutdownRefusal"}
        version: {$ref: "#/components/schemas/Version"}
        step: {$ref: "#/components/schemas/Clock"}
        events: {$ref: "#/components/schemas/Events"}
        truncated: {$ref: "#/components/schemas/Truncated"}
    ShutdownNowReply:
      type: object
      additionalProperties: false
      required: [result, version, step, events]
      properties:
        result: {$ref: "#/components/schemas/DrainedTasks"}
        version: {$ref: "#/components/schemas/Version"}
        step: {$ref: "#/components/schemas/Clock"}
        events: {$ref: "#/components/schemas/Events"}
        truncated: {$ref: "#/components/schemas/Truncated"}
    PrestartReply:
      type: object
      additionalProperties: false
      required: [result, version, step, events]
      properties:
        result: {type: integer, minimum: 0, maximum: 10000}
        version: {$ref: "#/components/schemas/Version"}
        step: {$ref: "#/components/schemas/Clock"}
        events: {$ref: "#/components/schemas/Events"}
    ConfigureReply:
      type: object
      additionalProperties: false
      required: [result, version, step, events]
      properties:
        result: {type: boolean, const: true}
        version: {$ref: "#/components/schemas/Version"}
        step: {$ref: "#/components/schemas/Clock"}
        events: {$ref: "#/components/schemas/Events"}
        truncated: {$ref: "#/components/schemas/Truncated"}
    BatchReply:
      type: object
      additionalProperties: false
      required: [results, version, step]
      properties:
        results: {$ref: "#/components/schemas/Results"}
        version: {$ref: "#/components/schemas/Version"}
        step: {$ref: "#/components/schemas/Clock"}
        events: {$ref: "#/components/schemas/Events", description: "Only with `?events=true`."}
        truncated: {$ref: "#/components/schemas/Truncated"}
    Results:
      type: array
      items: {$ref: "#/components/schemas/Result"}
    Result:
      oneOf:
        - $ref: "#/components/schemas/AddThreadResult"
        - $ref: "#/components/schemas/ShutdownThreadResult"
        - $ref: "#/components/schemas/SubmitTaskResult"
        - $ref: "#/components/schemas/CancelTaskResult"
        - $ref: "#/components/schemas/CompleteTaskResult"
        - $ref: "#/components/schemas/StepResult"
        - $ref: "#/components/schemas/ShutdownResult"
        - $ref: "#/components/schemas/ShutdownNowResult"
        - $ref: "#/components/schemas/PrestartResult"
        - $ref: "#/components/schemas/ConfigureResult"
      discriminator:
        propertyName: op
        mapping:
          addThread: "#/components/schemas/AddThreadResult"
          shutdownThread: "#/components/schemas/ShutdownThreadResult"
          submitTask: "#/components/schemas/SubmitTaskResult"
          cancelTask: "#/components/schemas/CancelTaskResult"
          completeTask: "#/components/schemas/CompleteTaskResult"
          step: "#/components/schemas/StepResult"
          shutdown: "#/components/schemas/ShutdownResult"
          shutdownNow: "#/components/schemas/ShutdownNowResult"
          prestartCoreThreads: "#/components/schemas/PrestartResult"
          configure: "#/components/schemas/ConfigureResult"
    AddThreadResult:
      type: object
      additionalProperties: false
      required: [op, result]
      properties:
        op: {type: string, enum: [addThread]}
        result: {type: boolean}
        reason: {$ref: "#/components/schemas/AddThreadRefusal"}
    ShutdownThreadResult:
      type: object
      additionalProperties: false
      required: [op, result]
      properties:
        op: {type: string, enum: [shutdownThread]}
        result: {type: boolean}
        reason: {$ref: "#/components/schemas/ShutdownThreadRefusal"}
    SubmitTaskResult:
      type: object
      additionalProperties: false
      required: [op, result, outcome, taskId]
      properties:
        op: {type: string, enum: [submitTask]}
        result: {$ref: "#/components/schemas/SubmitOutcome"}
        outcome: {$ref: "#/components/schemas/Admission"}
        rejection: {$ref: "#/components/schemas/Rejection"}
        taskId: {$ref: "#/components/schemas/Name"}
        warnings: {$ref: "#/components/schemas/NoThreadsWarning"}
    CancelTaskResult:
      type: object
      additionalProperties: false
      required: [op, result]
      properties:
        op: {type: string, enum: [cancelTask]}
        result: {type: boolean}
        reason: {$ref: "#/components/schemas/CancelTaskRefusal"}
    CompleteTaskResult:
      type: object
      additionalProperties: false
      required: [op, result]
      properties:
        op: {type: string, enum: [completeTask]}
        result: {type: boolean}
        reason: {$ref: "#/components/schemas/CompleteTaskRefusal"}
    StepResult:
      type: object
      additionalProperties: false
      required: [op, result, stopReason]
      properties:
        op: {type: string, enum: [step]}
        result: {$ref: "#/components/schemas/StepLines"}
        stopReason: {$ref: "#/components/schemas/StopReason"}
        warnings: {$ref: "#/components/schemas/StepWarnings"}
        deadlock: {$ref: "#/components/schemas/Deadlock"}
        truncated: {$ref: "#/components/schemas/Truncated"}
    ShutdownResult:
      type: object
      additionalProperties: false
      required: [op, result]
      properties:
        op: {type: string, enum: [shutdown]}
        result: {type: boolean}
        reason: {$ref: "#/components/schemas/ShutdownRefusal"}
    ShutdownNowResult:
      type: object
      additionalProperties: false
      required: [op, result]
      properties:
        op: {type: string, enum: [shutdownNow]}
        result: {$ref: "#/components/schemas/DrainedTasks"}
    PrestartResult:
      type: object
      additionalProperties: false
      required: [op, result]
      properties:
        op: {type: string, enum: [prestartCoreThreads]}
        result: {type: integer, minimum: 0, maximum: 10000}
    ConfigureResult:
      type: object
      additionalProperties: false
      required: [op, result]
      properties:
        op: {type: string, enum: [configure]}
        result: {type: boolean, const: true}

    # History

    Events:
      description: Causes come before their effects.
      type: array
      items: {$ref: "#/components/schemas/Event"}
    Event:
      oneOf:
        - $ref: "#/components/schemas/ThreadEvent"
        - $ref: "#/components/schemas/WorkEvent"
        - $ref: "#/components/schemas/TaskEvent"
        - $ref: "#/components/schemas/ConfiguredEvent"
        - $ref: "#/components/schemas/RunStateEvent"
      discriminator:
        propertyName: type
        mapping:
          THREAD_ADDED: "#/components/schemas/ThreadEvent"
          STOPPING: "#/components/schemas/ThreadEvent"
          REMOVED: "#/components/schemas/ThreadEvent"
          STARTED: "#/components/schemas/WorkEvent"
          COMPLETED: "#/components/schemas/WorkEvent"
          FAILED: "#/components/schemas/WorkEvent"
          INTERRUPTED: "#/components/schemas/WorkEvent"
          QUEUED: "#/components/schemas/TaskEvent"
          REJECTED: "#/components/schemas/TaskEvent"
          DISCARDED: "#/components/schemas/TaskEvent"
          DROPPED: "#/components/schemas/TaskEvent"
          CALLER_RAN: "#/components/schemas/TaskEvent"
          CANCELLED: "#/components/schemas/TaskEvent"
          DRAINED: "#/components/schemas/TaskEvent"
          CONFIGURED: "#/components/schemas/ConfiguredEvent"
          RUN_STATE: "#/components/schemas/RunStateEvent"
    ThreadEvent:
      type: object
      additionalProperties: false
      required: [seq, step, type, threadName]
      properties:
        seq: {$ref: "#/components/schemas/Seq"}
        step: {$ref: "#/components/schemas/Clock"}
        type: {type: string, enum: [THREAD_ADDED, STOPPING, REMOVED]}
        threadName: {$ref: "#/components/schemas/Name"}
    WorkEvent:
      type: object
      additionalProperties: false
      required: [seq, step, type, threadName, taskId]
      properties:
        seq: {$ref: "#/components/schemas/Seq"}
        step: {$ref: "#/components/schemas/Clock"}
        type: {type: string, enum: [STARTED, COMPLETED, FAILED, INTERRUPTED]}
        threadName: {$ref: "#/components/schemas/Name"}
        taskId: {$ref: "#/components/schemas/Name"}
    TaskEvent:
      type: object
      additionalProperties: false
      required: [seq, step, type, taskId]
      properties:
        seq: {$ref: "#/components/schemas/Seq"}
        step: {$ref: "#/components/schemas/Clock"}
        type:
          type: string
          enum: [QUEUED, REJECTED, DISCARDED, DROPPED, CALLER_RAN, CANCELLED, DRAINED]
        taskId: {$ref: "#/components/schemas/Name"}
    ConfiguredEvent:
      type: object
      additionalProperties: false
      required: [seq, step, type, changes]
      properties:
        seq: {$ref: "#/components/schemas/Seq"}
        step: {$ref: "#/components/schemas/Clock"}
        type: {type: string, enum: [CONFIGURED]}
        changes:
          description: The settings whose values changed.
          type: object
          additionalProperties: false
          properties:
            corePoolSize: {$ref: "#/components/schemas/NumberChange"}
            maximumPoolSize: {$ref: "#/components/schemas/NumberChange"}
            keepAliveSteps: {$ref: "#/components/schemas/NumberChange"}
            queueCapacity: {$ref: "#/components/schemas/NumberChange"}
            rejectionPolicy:
              type: object
              additionalProperties: false
              required: [from, to]
              properties:
                from: {$ref: "#/components/schemas/RejectionPolicy"}
                to: {$ref: "#/components/schemas/RejectionPolicy"}
            allowCoreThreadTimeOut:
              type: object
              additionalProperties: false
              required: [from, to]
              properties: {from: {type: boolean}, to: {type: boolean}}
    NumberChange:
      type: object
      additionalProperties: false
      required: [from, to]
      properties: {from: {type: integer}, to: {type: integer}}
    RunStateEvent:
      type: object
      additionalProperties: false
      required: [seq, step, type, runState]
      properties:
        seq: {$ref: "#/components/schemas/Seq"}
        step: {$ref: "#/components/schemas/Clock"}
        type: {type: string, enum: [RUN_STATE]}
        runState: {$ref: "#/components/schemas/RunState"}
    EventPage:
      type: object
      additionalProperties: false
      required: [events, next]
      properties:
        events: {$ref: "#/components/schemas/Events"}
        next: {$ref: "#/components/schemas/Count", description: The last seq here or else `after`.}
    DeletedMessage:
      type: object
      additionalProperties: false
      required: [id]
      properties:
        id: {$ref: "#/components/schemas/Name"}
    Termination:
      type: object
      additionalProperties: false
      required: [result]
      properties:
        result: {type: boolean}
    TaskStatus:
      type: string
      enum: [QUEUED, RUNNING, COMPLETED, INTERRUPTED, REJECTED, DISCARDED, DROPPED, CALLER_RAN,
             CANCELLED, DRAINED, FAILED]
    Task:
      description: Times are steps. What has not happened is null.
      type: object
      additionalProperties: false
      required: [taskId, status, durationSteps, submittedAt, startedAt, endedAt, threadName]
      properties:
        taskId: {$ref: "#/components/schemas/Name"}
        status: {$ref: "#/components/schemas/TaskStatus"}
        durationSteps:
          description: Null for an open task.
          type: [integer, "null"]
          minimum: 1
          maximum: 1000000
        open: {type: boolean, const: true}
        submittedAt: {$ref: "#/components/schemas/Clock"}
        startedAt: {type: [integer, "null"], format: int64, minimum: 0}
        endedAt: {type: [integer, "null"], format: int64, minimum: 0}
        threadName: {type: [string, "null"]}
        waitsFor: {$ref: "#/components/schemas/WaitsFor"}
        waitingFor: {$ref: "#/components/schemas/WaitingFor"}
        rejection: {$ref: "#/components/schemas/Rejection"}
    TaskPage:
      type: object
      additionalProperties: false
      required: [tasks, next]
      properties:
        tasks: {type: array, items: {$ref: "#/components/schemas/Task"}}
        next: {$ref: "#/components/schemas/NextId"}
    ExportFirstPage:
      description: |
        The config at creation, and the recorded commands. Each submit has its `taskId`, and each
        step the number of `steps` that ran.
      type: object
      additionalProperties: false
      required: [model, corePoolSize, maximumPoolSize, keepAliveSteps, queueCapacity,
                 rejectionPolicy, allowCoreThreadTimeOut, terminatedHookSteps, commands]
      properties:
        model: {$ref: "#/components/schemas/Model"}
        corePoolSize: {$ref: "#/components/schemas/CorePoolSize"}
        maximumPoolSize: {$ref: "#/components/schemas/MaximumPoolSize"}
        keepAliveSteps: {$ref: "#/components/schemas/KeepAliveSteps"}
        queueCapacity: {$ref: "#/components/schemas/QueueCapacity"}
        rejectionPolicy: {$ref: "#/components/schemas/RejectionPolicy"}
        allowCoreThreadTimeOut: {$ref: "#/components/schemas/AllowCoreThreadTimeOut"}
        terminatedHookSteps: {$ref: "#/components/schemas/TerminatedHookSteps"}
        commands: {$ref: "#/components/schemas/Commands"}
        next: {$ref: "#/components/schemas/NextVersion"}
    ExportLaterPage:
      type: object
      additionalProperties: false
      required: [commands]
      properties:
        commands: {$ref: "#/components/schemas/Commands"}
        next: {$ref: "#/components/schemas/NextVersion"}
    NextVersion:
      description: The `after` of the next page. The last page has none.
      type: integer
      format: int64
      minimum: 1

    # Simulation requests

    SimulatedModel:
      description: By default `JDK`.
      type: string
      enum: [JDK, TOMCAT]
    KeepAliveMillis:
      description: How long a thread above the core size may idle. By default 60,000.
      type: number
      minimum: 0
      maximum: 1000000000000
    LoadFactor:
      description: |
        2 is twice the traffic in the same time; by default 1. It multiplies a generated workload's
        rates and count, and adds to recorded tasks as `scaling` says, or picks among them.
      type: number
      minimum: 0.001
      maximum: 1000000
    DurationFactor:
      description: Multiplies every duration; by default 1.
      type: number
      minimum: 0.001
      maximum: 1000000
    Seed:
      description: By default 1.
      type: integer
      format: int64
      minimum: -9007199254740991
      maximum: 9007199254740991
    Scaling:
      description: |
        How a `loadFactor` above 1 grows listed or recorded tasks. `INDEPENDENT`, the default, adds
        more users of the same kind. `REPEAT` copies each task, before the next and within a second.
      type: string
      enum: [INDEPENDENT, REPEAT]
    MillisLimit: {type: number, minimum: 0, maximum: 1000000000000}
    TaskMillis: {type: number, minimum: 0, maximum: 2592000000}
    RatePerSecond: {type: number, minimum: 0, maximum: 1000000000000}
    Fraction: {type: number, minimum: 0, maximum: 1}
    Trace:
      description: |
        A load test's results, a server's or a proxy's log, spans, or any table or JSON lines with
        times and durations. It may be packed with gzip. Up to 2 GiB unpacked, or 16 MiB as one JSON
        string, which is how generated clients send it.
      type: string
    SimulationRequest:
      type: object
      additionalProperties: false
      required: [pool, workload]
      properties:
        objective: {$ref: "#/components/schemas/Objective"}
        scaling: {$ref: "#/components/schemas/Scaling"}
        pool: {$ref: "#/components/schemas/SweptPool"}
        loadFactor:
          oneOf:
            - $ref: "#/components/schemas/LoadFactor"
            - {type: array, minItems: 1, items: {$ref: "#/components/schemas/LoadFactor"}}
        durationFactor:
          oneOf:
            - $ref: "#/components/schemas/DurationFactor"
            - {type: array, minItems: 1, items: {$ref: "#/components/schemas/DurationFactor"}}
        workload: {$ref: "#/components/schemas/Workload"}
    SweptPool:
      description: Any setting may be a list. Combinations that are no legal pool are left out.
      type: object
      additionalProperties: false
      required: [corePoolSize]
      properties:
        model:
          oneOf:
            - $ref: "#/components/schemas/SimulatedModel"
            - {type: array, minItems: 1, items: {$ref: "#/components/schemas/SimulatedModel"}}
        corePoolSize:
          oneOf:
            - $ref: "#/components/schemas/CorePoolSize"
            - {type: array, minItems: 1, items: {$ref: "#/components/schemas/CorePoolSize"}}
        maximumPoolSize:
          oneOf:
            - $ref: "#/components/schemas/MaximumPoolSize"
            - {type: array, minItems: 1, items: {$ref: "#/components/schemas/MaximumPoolSize"}}
        keepAliveMillis:
          oneOf:
            - $ref: "#/components/schemas/KeepAliveMillis"
            - {type: array, minItems: 1, items: {$ref: "#/components/schemas/KeepAliveMillis"}}
        queueCapacity:
          oneOf:
            - $ref: "#/components/schemas/QueueCapacity"
            - {type: array, minItems: 1, items: {$ref: "#/components/schemas/QueueCapacity"}}
        rejectionPolicy:
          oneOf:
            - $ref: "#/components/schemas/RejectionPolicy"
            - {type: array, minItems: 1, items: {$ref: "#/components/schemas/RejectionPolicy"}}
        allowCoreThreadTimeOut:
          oneOf:
            - $ref: "#/components/schemas/AllowCoreThreadTimeOut"
            - type: array
              minItems: 1
              items: {$ref: "#/components/schemas/AllowCoreThreadTimeOut"}
    SizingRequest:
      type: object
      additionalProperties: false
      required: [workload]
      properties:
        objective: {$ref: "#/components/schemas/Objective"}
        scaling: {$ref: "#/components/schemas/Scaling"}
        pool: {$ref: "#/components/schemas/UnsizedPool"}
        loadFactor: {$ref: "#/components/schemas/LoadFactor"}
        durationFactor: {$ref: "#/components/schemas/DurationFactor"}
        workload: {$ref: "#/components/schemas/Workload"}
    Objective:
      description: |
        Inclusive limits, judged exactly. `lostFraction` is 0 by default, and here counts tasks that
        ran on their callers too.
      type: object
      additionalProperties: false
      properties:
        p99WaitMillis: {$ref: "#/components/schemas/MillisLimit"}
        p99ResponseMillis: {$ref: "#/components/schemas/MillisLimit"}
        meanWaitMillis: {$ref: "#/components/schemas/MillisLimit"}
        lostFraction: {$ref: "#/components/schemas/Fraction"}
    UnsizedPool:
      type: object
      additionalProperties: false
      properties:
        model: {$ref: "#/components/schemas/SimulatedModel"}
        keepAliveMillis: {$ref: "#/components/schemas/KeepAliveMillis"}
        queueCapacity: {$ref: "#/components/schemas/QueueCapacity"}
        rejectionPolicy: {$ref: "#/components/schemas/RejectionPolicy"}
        allowCoreThreadTimeOut: {$ref: "#/components/schemas/AllowCoreThreadTimeOut"}
    Workload:
      oneOf:
        - $ref: "#/components/schemas/GeneratedWorkload"
        - $ref: "#/components/schemas/ListedWorkload"
    GeneratedWorkload:
      type: object
      additionalProperties: false
      required: [arrivals, durations]
      properties:
        count:
          description: Required with `ratePerSecond`, and refused with `phases`.
          type: integer
          minimum: 1
          maximum: 10000000
        seed: {$ref: "#/components/schemas/Seed"}
        arrivals: {$ref: "#/components/schemas/Arrivals"}
        durations: {$ref: "#/components/schemas/Durations"}
    Durations:
      oneOf:
        - $ref: "#/components/schemas/MeanDurations"
        - $ref: "#/components/schemas/UniformDurations"
        - $ref: "#/components/schemas/LognormalDurations"
        - $ref: "#/components/schemas/HistogramDurations"
        - $ref: "#/components/schemas/SequenceDurations"
    Arrivals:
      description: Has either `ratePerSecond`, above 0, or `phases`.
      type: object
      additionalProperties: false
      required: [distribution]
      properties:
        distribution: {type: string, enum: [POISSON, EVEN]}
        ratePerSecond: {$ref: "#/components/schemas/RatePerSecond"}
        phases: {type: array, minItems: 1, items: {$ref: "#/components/schemas/Phase"}}
    Phase:
      description: Phases follow each other, and a rate of 0 is a pause.
      type: object
      additionalProperties: false
      required: [ratePerSecond, seconds]
      properties:
        ratePerSecond: {$ref: "#/components/schemas/RatePerSecond"}
        seconds: {type: number, minimum: 0, maximum: 1000000000}
    MeanDurations:
      type: object
      additionalProperties: false
      required: [distribution, meanMillis]
      properties:
        distribution: {type: string, enum: [CONSTANT, EXPONENTIAL]}
        meanMillis: {$ref: "#/components/schemas/TaskMillis"}
    UniformDurations:
      type: object
      additionalProperties: false
      required: [distribution, minMillis, maxMillis]
      properties:
        distribution: {type: string, enum: [UNIFORM]}
        minMillis: {$ref: "#/components/schemas/TaskMillis"}
        maxMillis: {$ref: "#/components/schemas/TaskMillis"}
    LognormalDurations:
      type: object
      additionalProperties: false
      required: [distribution, p50Millis, p99Millis]
      properties:
        distribution: {type: string, enum: [LOGNORMAL]}
        p50Millis: {type: number, minimum: 0.001, maximum: 2592000000}
        p99Millis: {$ref: "#/components/schemas/TaskMillis"}
    HistogramDurations:
      type: object
      additionalProperties: false
      required: [distribution, buckets]
      properties:
        distribution: {type: string, enum: [HISTOGRAM]}
        buckets:
          description: In rising order. The first begins at 0, and times are even within each.
          type: array
          items: {$ref: "#/components/schemas/HistogramBucket"}
    HistogramBucket:
      type: object
      additionalProperties: false
      required: [upToMillis, count]
      properties:
        upToMillis: {$ref: "#/components/schemas/TaskMillis"}
        count: {type: number, minimum: 0, description: Of this bucket alone.}
    SequenceDurations:
      type: object
      additionalProperties: false
      required: [distribution, millis]
      properties:
        distribution: {type: string, enum: [SEQUENCE]}
        millis:
          description: Request n, from 0, takes value n. The list repeats.
          type: array
          items: {$ref: "#/components/schemas/TaskMillis"}
    ListedWorkload:
      type: object
      additionalProperties: false
      required: [tasks]
      properties:
        tasks:
          description: In any order. Those with equal times arrive in this order.
          type: array
          minItems: 1
          items: {$ref: "#/components/schemas/ListedTask"}
        seed: {$ref: "#/components/schemas/Seed"}
    ListedTask:
      type: object
      additionalProperties: false
      required: [atMillis, durationMillis]
      properties:
        atMillis: {type: number, minimum: 0, maximum: 9000000000000}
        durationMillis: {$ref: "#/components/schemas/TaskMillis"}

    # Simulation replies

    Amount: {type: number, minimum: 0}
    Progress:
      type: object
      additionalProperties: false
      required: [fraction]
      properties:
        fraction: {$ref: "#/components/schemas/Fraction"}
    SimulationReply:
      type: object
      additionalProperties: false
      required: [summary, workload, runs, deploy, assumptions, warnings]
      properties:
        summary: {$ref: "#/components/schemas/StudySummary"}
        deploy:
          description: |
            For the smallest pool that meets the objective in all its runs, with other seeds too
            and with no `TRACE_SATURATED`. With no objective, for the only pool. Otherwise empty.
          $ref: "#/components/schemas/Deploy"
        runs: {type: array, minItems: 1, items: {$ref: "#/components/schemas/Run"}}
        workload: {$ref: "#/components/schemas/WorkloadSummary"}
        assumptions: {type: array, minItems: 1, items: {type: string}}
        warnings: {type: array, items: {$ref: "#/components/schemas/SimulationWarning"}}
    SizingReply:
      type: object
      additionalProperties: false
      required: [summary, threads, threadsIfSlower, acrossSeeds, threadsToDeploy, advice, run,
                 oneFewer, workload, deploy, assumptions, warnings]
      properties:
        summary: {$ref: "#/components/schemas/StudySummary"}
        acrossSeeds:
          description: |
            The least and most that this seed and the next few need. Null if the seed draws nothing,
            or `threads` is null.
          type: [object, "null"]
          additionalProperties: false
          required: [seeds, threads, threadsIfSlower]
          properties:
            seeds: {type: integer, minimum: 2}
            threads: {$ref: "#/components/schemas/ThreadRange"}
            threadsIfSlower: {$ref: "#/components/schemas/ThreadRange"}
        threadsToDeploy:
          description: |
            `threadsIfSlower`, or with `UNSTABLE_ANSWER` the most that any seed needs.
            Null if no size is known to be safe.
          type: [integer, "null"]
          minimum: 1
          maximum: 10000
        advice:
          description: That size or why there is none, and what the database and cores must bear.
          type: string
        deploy:
          description: For `threadsToDeploy`; empty if that is null.
          $ref: "#/components/schemas/Deploy"
        threads:
          description: The cliff's edge, with no headroom. Null if no size meets the objective.
          type: [integer, "null"]
          minimum: 1
          maximum: 10000
        threadsIfSlower:
          description: The same if tasks take 25% longer.
          type: [integer, "null"]
          minimum: 1
          maximum: 10000
        reason: {type: string, description: "Why one of the two is null, if one is."}
        run:
          description: With `threads` threads. Its warnings are repeated in the reply's own.
          oneOf: [{$ref: "#/components/schemas/Run"}, {type: "null"}]
        oneFewer:
          description: The run that misses. Null when `threads` is 1 or null.
          oneOf: [{$ref: "#/components/schemas/Run"}, {type: "null"}]
        workload: {$ref: "#/components/schemas/WorkloadSummary"}
        assumptions: {type: array, minItems: 1, items: {type: string}}
        warnings: {type: array, items: {$ref: "#/components/schemas/SimulationWarning"}}
    ThreadRange:
      description: An end is null where no size meets the objective.
      type: array
      minItems: 2
      maxItems: 2
      items: {type: [integer, "null"], minimum: 1}
    StudySummary:
      description: "Two or three plain sentences: the verdict, why, and what to change."
      type: string
    Deploy:
      description: Settings for Java and Spring Boot, with the likeliest form first.
      type: array
      items:
        type: object
        additionalProperties: false
        required: [title, language, text, note]
        properties:
          title: {type: string}
          language: {type: string, enum: [java, properties]}
          text: {type: string}
          note: {type: string, description: "When the text applies, and what it cannot set."}
    RunMiss:
      type: object
      additionalProperties: false
      required: [limit, allowed, got]
      properties:
        limit:
          description: |
            `offeredLoad` is a queue that only grows: the load is above the threads that the pool
            can reach, by more than `lostFraction` lets a bounded queue turn away.
          type: string
          enum: [offeredLoad, lostFraction, p99WaitMillis, meanWaitMillis, p99ResponseMillis]
        allowed: {$ref: "#/components/schemas/Amount"}
        got: {$ref: "#/components/schemas/Amount"}
    WorkloadSummary:
      description: The input, before `loadFactor` and `durationFactor`.
      type: object
      additionalProperties: false
      required: [tasks, spanMillis, totalDurationMillis, offeredLoad, peakConcurrency]
      properties:
        tasks: {$ref: "#/components/schemas/Count"}
        spanMillis: {$ref: "#/components/schemas/Amount"}
        totalDurationMillis: {$ref: "#/components/schemas/Amount"}
        offeredLoad:
          description: Total duration over the span from first to last arrival; null if that is 0.
          type: [number, "null"]
        peakConcurrency: {type: integer, minimum: 1, description: With unlimited threads.}
        endpoints:
          description: A trace's ten endpoints with the most tasks, if it names any.
          type: array
          items:
            type: object
            additionalProperties: false
            required: [name, tasks, totalDurationMillis]
            properties:
              name: {type: string, examples: ["/orders/{id}"]}
              tasks: {$ref: "#/components/schemas/Count"}
              totalDurationMillis: {type: number}
        source: {$ref: "#/components/schemas/TraceSource"}
    TraceSource:
      description: |
        How a trace was read. A column or a unit that played no part is null. `rows` is the sum of
        the tasks, `filteredRows` (no requests, or left out by `where`) and `skippedRows`.
        `failedRows` are among the tasks.
      type: object
      additionalProperties: false
      required: [format, startColumn, endColumn, durationColumn, timeUnit, durationUnit, rows,
                 filteredRows, skippedRows, failedRows]
      properties:
        format:
          type: string
          enum: [TABLE, JMETER, K6, HEY, AZURE_FUNCTIONS, ACCESS_LOG, APACHE_BENCH, GATLING, VEGETA,
                 HAPROXY, ENVOY, CADDY, TRAEFIK, AWS_ELB, AWS_ALB, IIS, W3C, KEY_VALUE, JSON, OTLP,
                 JAEGER, ZIPKIN]
        startColumn: {type: [string, "null"]}
        endColumn: {type: [string, "null"]}
        durationColumn: {type: [string, "null"]}
        timeUnit: {type: [string, "null"]}
        durationUnit: {type: [string, "null"]}
        rows: {$ref: "#/components/schemas/Count"}
        filteredRows: {$ref: "#/components/schemas/Count"}
        skippedRows: {$ref: "#/components/schemas/Count"}
        failedRows: {$ref: "#/components/schemas/Count"}
    Run:
      description: |
        Lost means rejected, discarded or dropped. `completed`, waits and responses cover the tasks
        that a pool thread ran. Means of sizes are over time, and `utilization` is busy thread time
        over live thread time.
      type: object
      additionalProperties: false
      required: [pool, loadFactor, durationFactor, submitted, completed, rejected, discarded,
                 dropped, callerRan, lostFraction, waitMillis, responseMillis, worstMinute,
                 largestPoolSize, meanPoolSize, threadsCreated, largestQueueSize, meanQueueSize,
                 utilization, warnings]
      properties:
        pool: {$ref: "#/components/schemas/SimulatedPool"}
        loadFactor: {$ref: "#/components/schemas/LoadFactor"}
        durationFactor: {$ref: "#/components/schemas/DurationFactor"}
        submitted: {$ref: "#/components/schemas/Count"}
        completed: {$ref: "#/components/schemas/Count"}
        rejected: {$ref: "#/components/schemas/Count"}
        discarded: {$ref: "#/components/schemas/Count"}
        dropped: {$ref: "#/components/schemas/Count"}
        callerRan: {$ref: "#/components/schemas/Count"}
        lostFraction: {$ref: "#/components/schemas/Fraction"}
        waitMillis: {$ref: "#/components/schemas/Distribution"}
        responseMillis: {$ref: "#/components/schemas/Distribution"}
        worstMinute: {$ref: "#/components/schemas/WorstMinute"}
        largestPoolSize: {$ref: "#/components/schemas/Count"}
        meanPoolSize: {$ref: "#/components/schemas/Amount"}
        threadsCreated: {$ref: "#/components/schemas/Count"}
        largestQueueSize: {$ref: "#/components/schemas/Count"}
        meanQueueSize: {$ref: "#/components/schemas/Amount"}
        utilization: {$ref: "#/components/schemas/Fraction"}
        meetsObjective: {type: boolean, description: "With `misses`, in a simulation that has an objective."}
        misses: {type: array, items: {$ref: "#/components/schemas/RunMiss"}}
        series: {$ref: "#/components/schemas/Timeline"}
        warnings: {type: array, items: {$ref: "#/components/schemas/SimulationWarning"}}
    SimulatedPool:
      type: object
      additionalProperties: false
      required: [model, corePoolSize, maximumPoolSize, keepAliveMillis, queueCapacity,
                 rejectionPolicy, allowCoreThreadTimeOut]
      properties:
        model: {$ref: "#/components/schemas/SimulatedModel"}
        corePoolSize: {$ref: "#/components/schemas/CorePoolSize"}
        maximumPoolSize: {$ref: "#/components/schemas/MaximumPoolSize"}
        keepAliveMillis: {$ref: "#/components/schemas/KeepAliveMillis"}
        queueCapacity: {$ref: "#/components/schemas/QueueCapacity"}
        rejectionPolicy: {$ref: "#/components/schemas/RejectionPolicy"}
        allowCoreThreadTimeOut: {$ref: "#/components/schemas/AllowCoreThreadTimeOut"}
    Distribution:
      description: Percentiles are nearest-rank, and up to 1% high. The mean and maximum are exact.
      type: object
      additionalProperties: false
      required: [mean, p50, p90, p99, p999, max]
      properties:
        mean: {$ref: "#/components/schemas/Amount"}
        p50: {$ref: "#/components/schemas/Amount"}
        p90: {$ref: "#/components/schemas/Amount"}
        p99: {$ref: "#/components/schemas/Amount"}
        p999: {$ref: "#/components/schemas/Amount"}
        max: {$ref: "#/components/schemas/Amount"}
    WorstMinute:
      description: The minute whose arrivals fared worst, by share lost and then by mean wait.
      type: object
      additionalProperties: false
      required: [startMillis, meanWaitMillis, maxWaitMillis, lostFraction]
      properties:
        startMillis: {$ref: "#/components/schemas/Amount"}
        meanWaitMillis: {$ref: "#/components/schemas/Amount"}
        maxWaitMillis: {$ref: "#/components/schemas/Amount"}
        lostFraction: {$ref: "#/components/schemas/Fraction"}
    Timeline:
      description: |
        Equal buckets from the first arrival to the last task's end. A loss or a wait counts in the
        bucket where its task arrived.
      type: object
      additionalProperties: false
      required: [bucketMillis, arrivals, losses, peakThreads, peakBusyThreads, peakQueue,
                 maxWaitMillis]
      properties:
        bucketMillis: {$ref: "#/components/schemas/Amount"}
        arrivals: {type: array, items: {$ref: "#/components/schemas/Count"}}
        losses: {type: array, items: {$ref: "#/components/schemas/Count"}}
        peakThreads: {type: array, items: {$ref: "#/components/schemas/Count"}}
        peakBusyThreads: {type: array, items: {$ref: "#/components/schemas/Count"}}
        peakQueue: {type: array, items: {$ref: "#/components/schemas/Count"}}
        maxWaitMillis: {type: array, items: {$ref: "#/components/schemas/Amount"}}
    SimulationWarning:
      type: object
      additionalProperties: false
      required: [code, detail]
      properties:
        code:
          description: |
            `MAX_UNREACHABLE`, `SILENT_LOSS`: as for a live executor. Here a queue with room for
            every task of the run also makes the maximum unreachable.
            `OVERLOADED`: the traffic needs more threads than the pool can reach.
            `SPIKE_HIDDEN`: the worst minute is far worse than the overall figures.
            `CALLER_RAN`: tasks ran on their callers, and are in no wait or loss.
            `ILLEGAL_COMBINATIONS`: some combinations were left out.
            `SHORT_TRACE`: the traffic ends before the pool fills, or has too few tasks for a p99 or
            for the objective's `lostFraction`.
            `QUEUE_HIDES_OVERLOAD`: a size passes only because its queue holds the excess until the
            traffic ends.
            `LASTING_LOAD_ASSUMED`: one thread fewer meets the limits too, but is overloaded.
            `QUEUES_BEFORE_GROWING`: tasks wait in a `JDK` pool's queue while it could have grown.
            `UNSTABLE_ANSWER`: other seeds need quite different sizes, or miss what this run meets.
            `TRACE_SATURATED`: the trace is of a full pool or of fixed users, and hides queueing.
            `DURATIONS_INCLUDE_WAIT`: the trace holds latencies that a client saw.
            `FAILED_ROWS`: failed requests are included.
            `COARSE_TIMESTAMPS`: stamps or durations are too coarse to be taken as written.
            `SKIPPED_ROWS`: rows of the trace were skipped.
            `MAY_BE_SAMPLED`: the trace may have only a sample of the requests, as spans often do.
            `DOUBTFUL_TRACE`: something suggests that the trace was not read as meant.
          type: string
          enum: [MAX_UNREACHABLE, SILENT_LOSS, OVERLOADED, SPIKE_HIDDEN, CALLER_RAN,
                 ILLEGAL_COMBINATIONS, SHORT_TRACE, DURATIONS_INCLUDE_WAIT, FAILED_ROWS,
                 COARSE_TIMESTAMPS, SKIPPED_ROWS, DOUBTFUL_TRACE, QUEUE_HIDES_OVERLOAD,
                 QUEUES_BEFORE_GROWING, UNSTABLE_ANSWER, TRACE_SATURATED, LASTING_LOAD_ASSUMED,
                 MAY_BE_SAMPLED]
        detail: {type: string, minLength: 1}
        options: {$ref: "#/components/schemas/NamedOptions"}
        underminesAnswer: {$ref: "#/components/schemas/UnderminesAnswer"}

    # Scenarios

    Scenario:
      description: |
        Parts are named like executors. A path such as `resources.db.size` or
        `tasks.order.steps[0].waitMillis` names any setting.

        Limits: 100 each of pools, resources and CPUs; 1,000 tasks with 10,000 steps in all; 200
        sources; 64 incidents; holds 16 deep and calls 100 deep; YAML 64 deep, whose aliases stand
        for up to 1,000,000 values.
      type: object
      additionalProperties: false
      required: [seconds, tasks, sources]
      properties:
        seconds:
          description: Of traffic. Requests in flight then still run to their end.
          type: number
          minimum: 0.000001
          maximum: 2592000
        warmupSeconds:
          description: Requests that start before this are in no figure. By default 0.
          type: number
          minimum: 0
        seed: {$ref: "#/components/schemas/Seed"}
        replications: {type: integer, minimum: 1, maximum: 1000, description: By default 5.}
        loadFactor:
          description: Multiplies rates and users. By default 1.
          type: number
          minimum: 0.001
          maximum: 1000000
        durationFactor: {$ref: "#/components/schemas/DurationFactor"}
        pools: {type: object, additionalProperties: {$ref: "#/components/schemas/ScenarioPool"}}
        resources:
          type: object
          additionalProperties: {$ref: "#/components/schemas/ScenarioResource"}
        cpus: {type: object, additionalProperties: {$ref: "#/components/schemas/ScenarioCpu"}}
        tasks: {type: object, additionalProperties: {$ref: "#/components/schemas/ScenarioTask"}}
        sources: {type: object, additionalProperties: {$ref: "#/components/schemas/ScenarioSource"}}
        incidents: {type: array, items: {$ref: "#/components/schemas/Incident"}}
        objective: {$ref: "#/components/schemas/ScenarioObjective"}
        vary:
          description: "For `/scenarios/run`: values by path, in up to 1,000 combinations. A path that `set` gives is not varied."
          type: object
          additionalProperties: {type: array, minItems: 1, items: {}}
        tune:
          description: |
            For `/scenarios/tune`, up to 8. By default every resource in use and then every pool,
            from 1 to at least four times its size.
          type: array
          items: {$ref: "#/components/schemas/TuneRange"}
        warnings:
          description: A draft's warnings, by their code. Every answer repeats them.
          type: object
          propertyNames: {$ref: "#/components/schemas/DraftWarningCode"}
          additionalProperties: {type: string, maxLength: 8000}
    ScenarioPool:
      type: object
      additionalProperties: false
      required: [corePoolSize]
      properties:
        model: {$ref: "#/components/schemas/SimulatedModel"}
        corePoolSize: {$ref: "#/components/schemas/CorePoolSize"}
        maximumPoolSize: {$ref: "#/components/schemas/MaximumPoolSize"}
        keepAliveMillis: {$ref: "#/components/schemas/KeepAliveMillis"}
        queueCapacity: {$ref: "#/components/schemas/QueueCapacity"}
        rejectionPolicy: {$ref: "#/components/schemas/RejectionPolicy"}
        allowCoreThreadTimeOut: {$ref: "#/components/schemas/AllowCoreThreadTimeOut"}
        queueOrder:
          description: By default `FIFO`. `DISCARD_OLDEST` drops the task that would run next.
          type: string
          enum: [FIFO, LIFO, PRIORITY]
        maxQueueMillis:
          description: |
            A task that has queued for longer fails, as `expired`, when a thread takes it.
          $ref: "#/components/schemas/TaskMillis"
    ScenarioResource:
      description: Permits that go to waiters in order, such as connections or a lock.
      type: object
      additionalProperties: false
      required: [size]
      properties:
        size: {type: integer, minimum: 1, maximum: 2147483647}
        timeoutMillis:
          description: A waiter fails its task after this. By default it waits for ever.
          $ref: "#/components/schemas/TaskMillis"
    ScenarioCpu:
      description: With n tasks computing, each advances at min(1, cores / n).
      type: object
      additionalProperties: false
      required: [cores]
      properties:
        cores: {type: number, minimum: 0.001, maximum: 1000000}
    ScenarioTask:
      type: object
      additionalProperties: false
      required: [steps]
      properties:
        pool:
          description: With none, the task has a thread of its own.
          $ref: "#/components/schemas/Name"
        priority:
          description: Highest first, in a `PRIORITY` queue.
          type: integer
          minimum: -32767
          maximum: 32767
        steps: {$ref: "#/components/schemas/ScenarioSteps"}
    ScenarioSteps:
      description: The task keeps its thread through all of them. One that fails ends the task.
      type: array
      minItems: 1
      items:
        oneOf:
          - $ref: "#/components/schemas/WaitStep"
          - $ref: "#/components/schemas/ComputeStep"
          - $ref: "#/components/schemas/HoldStep"
          - $ref: "#/components/schemas/CallStep"
          - $ref: "#/components/schemas/SubmitStep"
    Length:
      description: Milliseconds, or a distribution of them. At least a microsecond passes.
      oneOf:
        - $ref: "#/components/schemas/TaskMillis"
        - $ref: "#/components/schemas/Durations"
    WaitStep:
      type: object
      additionalProperties: false
      required: [waitMillis]
      properties:
        waitMillis: {$ref: "#/components/schemas/Length"}
        share: {$ref: "#/components/schemas/StepShare"}
        times: {type: integer, minimum: 1, maximum: 1000000, description: By default 1.}
        chance:
          description: That each of the `times` happens. By default 1.
          $ref: "#/components/schemas/Fraction"
    ComputeStep:
      type: object
      additionalProperties: false
      required: [computeMillis]
      properties:
        computeMillis: {$ref: "#/components/schemas/Length"}
        share: {$ref: "#/components/schemas/StepShare"}
        cpu:
          description: Required if there are several.
          $ref: "#/components/schemas/Name"
        times: {type: integer, minimum: 1, maximum: 1000000, description: By default 1.}
        chance:
          description: That each of the `times` happens. By default 1.
          $ref: "#/components/schemas/Fraction"
    StepShare:
      description: |
        The step takes this share of its length. All steps of a task that have a share use the same
        random draw, so they can split one recorded time and keep its percentiles.
      type: number
      minimum: 0
      maximum: 1
    HoldStep:
      description: Takes a permit of a resource, runs the steps, and gives it back.
      type: object
      additionalProperties: false
      required: [hold, steps]
      properties:
        hold: {$ref: "#/components/schemas/Name"}
        steps: {$ref: "#/components/schemas/ScenarioSteps"}
        times: {type: integer, minimum: 1, maximum: 1000000, description: By default 1.}
        chance:
          description: That each of the `times` happens. By default 1.
          $ref: "#/components/schemas/Fraction"
    CallStep:
      description: Submits a task and waits for it, with the same fields as a source's caller.
      type: object
      additionalProperties: false
      required: [call]
      properties:
        call: {$ref: "#/components/schemas/Name"}
        copies:
          description: Submitted at once; all must succeed.
          type: integer
          minimum: 1
          maximum: 10000
        times: {type: integer, minimum: 1, maximum: 1000000, description: By default 1.}
        chance:
          description: That each of the `times` happens. By default 1.
          $ref: "#/components/schemas/Fraction"
        timeoutMillis: {type: number, minimum: 0.001}
        retries: {type: integer, minimum: 0, maximum: 10000}
        backoffMillis: {$ref: "#/components/schemas/TaskMillis"}
        backoffFactor: {type: number, minimum: 0, maximum: 1000}
        jitter: {$ref: "#/components/schemas/Fraction"}
        retryBudget: {type: number, minimum: 0, maximum: 10000}
    SubmitStep:
      description: Submits a task and goes on. It fails if the task is rejected, or ran here and failed.
      type: object
      additionalProperties: false
      required: [submit]
      properties:
        submit: {$ref: "#/components/schemas/Name"}
        times: {type: integer, minimum: 1, maximum: 1000000, description: By default 1.}
        chance:
          description: That each of the `times` happens. By default 1.
          $ref: "#/components/schemas/Fraction"
    ScenarioSource:
      description: Has either `arrivals` or `users`.
      type: object
      additionalProperties: false
      required: [task]
      properties:
        task: {$ref: "#/components/schemas/Name"}
        arrivals:
          oneOf: [{$ref: "#/components/schemas/Arrivals"}, {$ref:
                 "#/components/schemas/ListedArrivals"}]
        users:
          description: Each thinks, sends a request, waits for its outcome, and repeats.
          type: integer
          minimum: 1
          maximum: 1000000
        thinkMillis: {$ref: "#/components/schemas/Length"}
        timeoutMillis:
          description: |
            How long the caller waits for each attempt; by default for ever. It cancels nothing.
          type: number
          minimum: 0.001
        retries:
          description: After any failure. By default 0.
          type: integer
          minimum: 0
          maximum: 10000
        backoffMillis:
          description: Retry k first waits this × `backoffFactor` ^ (k − 1). By default 0.
          $ref: "#/components/schemas/TaskMillis"
        backoffFactor: {type: number, minimum: 0, maximum: 1000, description: By default 2.}
        jitter:
          description: The wait is less by a random share up to this. By default 0.
          $ref: "#/components/schemas/Fraction"
        retryBudget:
          description: Retries stay within this share of first attempts.
          type: number
          minimum: 0
          maximum: 10000
        objective:
          description: Replaces the one at the top.
          $ref: "#/components/schemas/ScenarioObjective"
    ListedArrivals:
      type: object
      additionalProperties: false
      required: [distribution, atMillis]
      properties:
        distribution: {type: string, enum: [LISTED]}
        atMillis: {type: array, minItems: 1, items: {type: number, minimum: 0}}
    Incident:
      description: Wait and compute steps that begin in this time take `factor` times as long.
      type: object
      additionalProperties: false
      required: [atSeconds, seconds, slow, factor]
      properties:
        atSeconds: {type: number, minimum: 0}
        seconds: {type: number, minimum: 0}
        slow:
          description: |
            `tasks.NAME` for its own steps, or `resources.NAME` for the steps inside a hold.
          type: string
        factor: {type: number, minimum: 0.001, maximum: 1000000}
    ScenarioObjective:
      description: |
        Every source must meet it in every replication. A deadlock or a queue that only grows never
        passes.
      type: object
      additionalProperties: false
      properties:
        p99ResponseMillis: {$ref: "#/components/schemas/MillisLimit"}
        meanResponseMillis: {$ref: "#/components/schemas/MillisLimit"}
        failedFraction:
          description: By default 0.
          $ref: "#/components/schemas/Fraction"
        recoverySeconds: {type: number, minimum: 0}
    TuneRange:
      type: object
      additionalProperties: false
      required: [path, max]
      properties:
        path: {type: string}
        min: {type: integer, minimum: 0, description: By default 1.}
        max: {type: integer, minimum: 0}

    # Scenario replies

    ScenarioReply:
      type: object
      additionalProperties: false
      required: [summary, runs, assumptions, warnings]
      properties:
        summary: {$ref: "#/components/schemas/StudySummary"}
        runs: {type: array, items: {$ref: "#/components/schemas/ScenarioRun"}}
        assumptions: {type: array, minItems: 1, items: {type: string}}
        warnings:
          description: About the answer as a whole, and about its main run.
          type: array
          items: {$ref: "#/components/schemas/ScenarioWarning"}
    CapacityReply:
      type: object
      additionalProperties: false
      required: [summary, loadFactor, requestsPerSecond, bottleneck, run, beyond, assumptions,
                 warnings]
      properties:
        summary: {$ref: "#/components/schemas/StudySummary"}
        loadFactor:
          description: "`null` if no load meets the objective."
          type: [number, "null"]
          minimum: 0
        requestsPerSecond: {type: [number, "null"], minimum: 0}
        bottleneck: {$ref: "#/components/schemas/Bottleneck"}
        run: {oneOf: [{$ref: "#/components/schemas/ScenarioRun"}, {type: "null"}]}
        beyond:
          description: The run that misses, just above it.
          oneOf: [{$ref: "#/components/schemas/ScenarioRun"}, {type: "null"}]
        assumptions: {type: array, minItems: 1, items: {type: string}}
        warnings:
          description: About the answer as a whole, and about its main run.
          type: array
          items: {$ref: "#/components/schemas/ScenarioWarning"}
    TuneReply:
      type: object
      additionalProperties: false
      required: [summary, settings, settingsIfSlower, bottleneck, tune, deploy, run, runIfSlower,
                 assumptions, warnings]
      properties:
        summary: {$ref: "#/components/schemas/StudySummary"}
        settings:
          description: The least that meets the objective.
          oneOf: [{$ref: "#/components/schemas/Settings"}, {type: "null"}]
        settingsIfSlower:
          description: The same with steps 25% longer. Deploy these.
          oneOf: [{$ref: "#/components/schemas/Settings"}, {type: "null"}]
        reason: {type: string, description: Why one of the two is `null`.}
        bottleneck: {$ref: "#/components/schemas/Bottleneck"}
        tune: {type: array, items: {$ref: "#/components/schemas/TuneRange"}}
        deploy: {$ref: "#/components/schemas/Deploy"}
        run:
          description: At `settings`; with none, at the highest values.
          oneOf: [{$ref: "#/components/schemas/ScenarioRun"}, {type: "null"}]
        runIfSlower: {oneOf: [{$ref: "#/components/schemas/ScenarioRun"}, {type: "null"}]}
        assumptions: {type: array, minItems: 1, items: {type: string}}
        warnings:
          description: About the answer as a whole, and about its main run.
          type: array
          items: {$ref: "#/components/schemas/ScenarioWarning"}
    EditReply:
      type: object
      additionalProperties: false
      required: [yaml, scenario, warnings]
      properties:
        yaml: {type: string}
        scenario: {type: object, additionalProperties: true}
        warnings: {type: array, items: {$ref: "#/components/schemas/ScenarioWarning"}}

    RemediesReply:
      type: object
      additionalProperties: false
      required: [summary, remedies, tried, run, assumptions, warnings]
      properties:
        summary: {$ref: "#/components/schemas/StudySummary"}
        remedies: {type: array, items: {$ref: "#/components/schemas/Remedy"}}
        tried: {type: array, items: {$ref: "#/components/schemas/FailedRemedy"}}
        run:
          description: The scenario as it stands.
          $ref: "#/components/schemas/ScenarioRun"
        assumptions: {type: array, minItems: 1, items: {type: string}}
        warnings:
          description: About the answer as a whole, and about its main run.
          type: array
          items: {$ref: "#/components/schemas/ScenarioWarning"}
    Remedy:
      type: object
      additionalProperties: false
      required: [settings, description, meetsObjective, holdsOnOtherSeeds, deploy, run]
      properties:
        settings: {$ref: "#/components/schemas/Settings"}
        description: {type: string}
        meetsObjective: {type: boolean, description: "If not, it only comes closer."}
        holdsOnOtherSeeds: {type: [boolean, "null"], description: "`null` if it was not checked."}
        deploy: {$ref: "#/components/schemas/Deploy"}
        run: {$ref: "#/components/schemas/ScenarioRun"}
    FailedRemedy:
      type: object
      additionalProperties: false
      required: [settings, description, reason]
      properties:
        settings: {$ref: "#/components/schemas/Settings"}
        description: {type: string}
        reason: {type: string}
    Settings:
      description: Values by path. Given to `set`, they repeat the run.
      type: object
      additionalProperties: true
    Bottleneck:
      description: |
        The limit that fills first as traffic grows, such as `resources.db`. A pool whose threads
        only queue for something else is not it. With a miss, it is one that can hold up the source
        that misses.
      type: [string, "null"]
    ScenarioTable:
      description: A header and one row a run. A column is named by its path in the run's JSON.
      type: string
    ScenarioRun:
      description: Counts and percentiles are over all replications together.
      type: object
      additionalProperties: false
      required: [settings, bottleneck, recoverySeconds, wastedFraction, deadlock, sources, pools,
                 resources, cpus, warnings]
      properties:
        settings: {$ref: "#/components/schemas/Settings"}
        meetsObjective: {type: boolean, description: "Absent with no objective, as `misses` is."}
        misses: {type: array, items: {$ref: "#/components/schemas/ScenarioMiss"}}
        bottleneck: {$ref: "#/components/schemas/Bottleneck"}
        recoverySeconds:
          description: |
            From the end of the last incident or spike to the end of the last second in which most
            arriving requests failed, in the worst replication. `null` if that lasts to the end.
          type: [number, "null"]
          minimum: 0
        wastedFraction:
          description: |
            The share of all work that is in tasks which ended after their callers had left.
          $ref: "#/components/schemas/Fraction"
        deadlock: {oneOf: [{$ref: "#/components/schemas/ScenarioDeadlock"}, {type: "null"}]}
        sources: {type: object, additionalProperties: {$ref: "#/components/schemas/SourceResult"}}
        pools: {type: object, additionalProperties: {$ref: "#/components/schemas/PoolResult"}}
        resources:
          type: object
          additionalProperties: {$ref: "#/components/schemas/ResourceResult"}
        cpus: {type: object, additionalProperties: {$ref: "#/components/schemas/CpuResult"}}
        series: {$ref: "#/components/schemas/ScenarioSeries"}
        warnings: {type: array, items: {$ref: "#/components/schemas/ScenarioWarning"}}
    ScenarioMiss:
      type: object
      additionalProperties: false
      required: [source, limit, allowed, got]
      properties:
        source: {type: string}
        limit:
          type: string
          enum: [failedFraction, p99ResponseMillis, meanResponseMillis, recoverySeconds, deadlocks,
                 growingQueues]
        allowed: {$ref: "#/components/schemas/Amount"}
        got:
          description: In the worst replication. `null` if it never recovers, or nothing succeeds.
          type: [number, "null"]
          minimum: 0
    ScenarioDeadlock:
      description: The first circle of waits that no time-out ends.
      type: object
      additionalProperties: false
      required: [atMillis, among]
      properties:
        atMillis: {$ref: "#/components/schemas/Amount"}
        among: {type: array, items: {type: string}}
    SourceResult:
      type: object
      additionalProperties: false
      required: [requests, attempts, succeeded, failedFraction, requestsPerSecond, goodputPerSecond,
                 failures, responseMillis, breakdown, intervals, recoverySeconds]
      properties:
        requests: {$ref: "#/components/schemas/Count"}
        attempts: {$ref: "#/components/schemas/Count"}
        succeeded: {$ref: "#/components/schemas/Count"}
        failedFraction: {$ref: "#/components/schemas/Fraction"}
        requestsPerSecond: {$ref: "#/components/schemas/Amount"}
        goodputPerSecond: {$ref: "#/components/schemas/Amount"}
        failures: {$ref: "#/components/schemas/Failures"}
        responseMillis:
          description: From arrival to success, retries included.
          oneOf: [{$ref: "#/components/schemas/Distribution"}, {type: "null"}]
        breakdown:
          description: |
            Milliseconds that add up to the mean response: queueing for each part, by its path;
            `work`; and `earlierAttempts`.
          type: [object, "null"]
          additionalProperties: {type: number}
        intervals: {oneOf: [{$ref: "#/components/schemas/Intervals"}, {type: "null"}]}
        recoverySeconds: {type: [number, "null"], minimum: 0}
    Failures:
      description: By the last attempt. `stuck` requests had no outcome when nothing more could happen.
      type: object
      additionalProperties: false
      required: [timedOut, rejected, expired, resourceTimedOut, stuck]
      properties:
        timedOut: {$ref: "#/components/schemas/Count"}
        rejected: {$ref: "#/components/schemas/Count"}
        expired: {$ref: "#/components/schemas/Count"}
        resourceTimedOut: {$ref: "#/components/schemas/Count"}
        stuck: {$ref: "#/components/schemas/Count"}
    Intervals:
      description: 95%, from two or more replications.
      type: object
      additionalProperties: false
      required: [meanResponseMillis, p99ResponseMillis, failedFraction]
      properties:
        meanResponseMillis: {$ref: "#/components/schemas/Interval"}
        p99ResponseMillis: {$ref: "#/components/schemas/Interval"}
        failedFraction: {$ref: "#/components/schemas/Interval"}
    Interval: {type: [array, "null"], minItems: 2, maxItems: 2, items: {type: number}}
    PoolResult:
      type: object
      additionalProperties: false
      required: [submitted, completed, rejected, discarded, dropped, callerRan, expired, waitMillis,
                 largestPoolSize, largestQueueSize, utilization, capacity, demand]
      properties:
        submitted: {$ref: "#/components/schemas/Count"}
        completed: {$ref: "#/components/schemas/Count"}
        rejected: {$ref: "#/components/schemas/Count"}
        discarded: {$ref: "#/components/schemas/Count"}
        dropped: {$ref: "#/components/schemas/Count"}
        callerRan: {$ref: "#/components/schemas/Count"}
        expired: {$ref: "#/components/schemas/Count"}
        waitMillis: {oneOf: [{$ref: "#/components/schemas/Distribution"}, {type: "null"}]}
        largestPoolSize: {$ref: "#/components/schemas/Count"}
        largestQueueSize: {$ref: "#/components/schemas/Count"}
        utilization: {$ref: "#/components/schemas/Utilization"}
        capacity: {$ref: "#/components/schemas/Amount"}
        demand: {$ref: "#/components/schemas/Demand"}
    ResourceResult:
      type: object
      additionalProperties: false
      required: [acquired, timedOut, waitMillis, largestQueueSize, utilization, capacity, demand]
      properties:
        acquired: {$ref: "#/components/schemas/Count"}
        timedOut: {$ref: "#/components/schemas/Count"}
        waitMillis: {oneOf: [{$ref: "#/components/schemas/Distribution"}, {type: "null"}]}
        largestQueueSize: {$ref: "#/components/schemas/Count"}
        utilization: {$ref: "#/components/schemas/Utilization"}
        capacity: {$ref: "#/components/schemas/Amount"}
        demand: {$ref: "#/components/schemas/Demand"}
    CpuResult:
      type: object
      additionalProperties: false
      required: [waitMillis, utilization, capacity, demand]
      properties:
        waitMillis:
          description: How much longer a compute step took than it would alone.
          oneOf: [{$ref: "#/components/schemas/Distribution"}, {type: "null"}]
        utilization: {$ref: "#/components/schemas/Utilization"}
        capacity: {$ref: "#/components/schemas/Amount"}
        demand: {$ref: "#/components/schemas/Demand"}
    Utilization:
      description: The share of `capacity` (threads, permits or cores) in use during the traffic.
      type: number
      minimum: 0
    Demand:
      description: The share of `capacity` that first attempts would need if nothing queued.
      type: number
      minimum: 0
    ScenarioSeries:
      type: object
      additionalProperties: false
      required: [bucketMillis, replications, sources, pools, resources, cpus]
      properties:
        bucketMillis: {$ref: "#/components/schemas/Amount"}
        replications:
          description: Counts are totals over this many.
          $ref: "#/components/schemas/Count"
        sources: {type: object, additionalProperties: {$ref: "#/components/schemas/SourceSeries"}}
        pools: {type: object, additionalProperties: {$ref: "#/components/schemas/StationSeries"}}
        resources:
          type: object
          additionalProperties: {$ref: "#/components/schemas/StationSeries"}
        cpus: {type: object, additionalProperties: {$ref: "#/components/schemas/StationSeries"}}
    SourceSeries:
      description: A request counts in the bucket in which it arrived.
      type: object
      additionalProperties: false
      required: [requests, succeeded, failed, meanResponseMillis, maxResponseMillis]
      properties:
        requests: {$ref: "#/components/schemas/Buckets"}
        succeeded: {$ref: "#/components/schemas/Buckets"}
        failed: {$ref: "#/components/schemas/Buckets"}
        meanResponseMillis: {$ref: "#/components/schemas/Buckets"}
        maxResponseMillis: {$ref: "#/components/schemas/Buckets"}
    StationSeries:
      type: object
      additionalProperties: false
      required: [utilization, peakQueue, meanWaitMillis]
      properties:
        utilization: {$ref: "#/components/schemas/Buckets"}
        peakQueue: {$ref: "#/components/schemas/Buckets"}
        meanWaitMillis: {$ref: "#/components/schemas/Buckets"}
    Buckets: {type: array, items: {type: [number, "null"]}}
    DraftReply:
      type: object
      additionalProperties: false
      required: [summary, scenario, guesses, warnings, yaml]
      properties:
        summary: {type: string, minLength: 1}
        scenario: {$ref: "#/components/schemas/Scenario"}
        guesses:
          description: All else in the scenario was measured or given.
          type: array
          items: {$ref: "#/components/schemas/DraftGuess"}
        warnings: {type: array, items: {$ref: "#/components/schemas/DraftWarning"}}
        yaml:
          description: The same scenario as text to edit, with its guesses as comments.
          type: string
    DraftGuess:
      type: object
      additionalProperties: false
      required: [path, why]
      properties:
        path: {type: string, examples: [pools.http.maximumPoolSize]}
        why: {type: string, description: "What was assumed, and how to find the real value."}
    UnderminesAnswer:
      description: The answer cannot be relied on until this is settled, and its summary begins so.
      const: true
    DraftWarningCode:
      description: |
        `LIMITS_UNKNOWN`: the draft has no connections or no cores, so its capacity may be too high.
        `RECORDED_WAITING`: much of the recorded time was queueing, which the draft leaves out.
        `BURSTS_SMOOTHED`: requests came in bursts that the draft's rates do not show.
        `ONE_SCRAPE`: the figures are means over all the uptime.
        `RESTARTED`: the scrapes are of two processes, so only the later one was used.
        `UNEXPLAINED_TIME`: connections or cores were used for longer than requests took.
        The others are those of `SimulationWarning` that are about a trace.
      type: string
      enum: [LIMITS_UNKNOWN, RECORDED_WAITING, BURSTS_SMOOTHED, ONE_SCRAPE, RESTARTED,
             UNEXPLAINED_TIME, SHORT_TRACE, TRACE_SATURATED, DURATIONS_INCLUDE_WAIT, FAILED_ROWS,
             COARSE_TIMESTAMPS, SKIPPED_ROWS, DOUBTFUL_TRACE, MAY_BE_SAMPLED]
    DraftWarning:
      type: object
      additionalProperties: false
      required: [code, detail]
      properties:
        code: {$ref: "#/components/schemas/DraftWarningCode"}
        detail: {type: string, minLength: 1}
        options: {$ref: "#/components/schemas/NamedOptions"}
        underminesAnswer: {$ref: "#/components/schemas/UnderminesAnswer"}
    ScenarioWarning:
      type: object
      additionalProperties: false
      required: [code, detail]
      properties:
        code:
          description: |
            `DEADLOCK`: tasks wait in a circle, for ever.
            `CAN_DEADLOCK`: a task asks for what it or its caller holds, and enough of them can be in
            flight to take it all.
            `NEVER_RECOVERS`: most requests still fail at the end.
            `RECOVERY_UNCLEAR`: the run cannot show whether, or when, the service recovers.
            `FAILURE_HIDDEN`: the objective is met, but it may be missed in a longer run, or it
            does not see an earlier outage or a backlog of submitted tasks.
            `USERS_IN_STEP`: users with equal think times come in waves.
            `SOURCES_IN_STEP`: several `EVEN` sources send their requests at the same moments.
            `LOCK_WIDENED`: the answer enlarges a resource of size 1, which may be a lock.
            `TRAFFIC_ENDS_EARLY`: the phases end well before `seconds`.
            `BACKGROUND_LOSS`: tasks that no caller waits for are lost, which no objective sees.
            `UNUSED_PART`: a part of the document has no effect.
            `VARY_IGNORED`: only `/scenarios/run` follows `vary`.
            `LIMIT_NOT_FOUND`: no load that could be simulated misses the objective.
            `UNSTABLE_ANSWER`: a lower load or another seed misses the objective, or chance may.
            The others are as in `SimulationWarning`, or come from the scenario's `warnings`.
          type: string
          enum: [DEADLOCK, CAN_DEADLOCK, NEVER_RECOVERS, BACKGROUND_LOSS, UNUSED_PART, VARY_IGNORED,
                 LIMIT_NOT_FOUND, UNSTABLE_ANSWER, OVERLOADED, MAX_UNREACHABLE, SILENT_LOSS,
                 QUEUES_BEFORE_GROWING, CALLER_RAN, SPIKE_HIDDEN, SHORT_TRACE, ILLEGAL_COMBINATIONS,
                 RECOVERY_UNCLEAR, TRAFFIC_ENDS_EARLY, FAILURE_HIDDEN, USERS_IN_STEP, LOCK_WIDENED,
                 LIMITS_UNKNOWN, RECORDED_WAITING, BURSTS_SMOOTHED, ONE_SCRAPE, RESTARTED,
                 UNEXPLAINED_TIME, TRACE_SATURATED, DURATIONS_INCLUDE_WAIT, FAILED_ROWS,
                 COARSE_TIMESTAMPS, SKIPPED_ROWS, DOUBTFUL_TRACE, MAY_BE_SAMPLED, SOURCES_IN_STEP]
        detail: {type: string, minLength: 1}
        options: {$ref: "#/components/schemas/NamedOptions"}
        underminesAnswer: {$ref: "#/components/schemas/UnderminesAnswer"}

    # Service

    Access:
      type: object
      additionalProperties: false
      required: [access]
      properties:
        access: {type: string, enum: [FULL, READ]}
    Health:
      type: object
      additionalProperties: false
      required: [status, version]
      properties:
        status: {type: string, enum: [ok]}
        version: {type: string, description: The server's release.}
