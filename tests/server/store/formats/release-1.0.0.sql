SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;
SET default_tablespace = '';
SET default_table_access_method = heap;
CREATE TABLE public.steppool_commands (
    slot bigint NOT NULL,
    version bigint NOT NULL,
    hash bigint NOT NULL,
    commands text NOT NULL
);
CREATE TABLE public.steppool_executors (
    id text NOT NULL COLLATE pg_catalog."C",
    slot bigint NOT NULL,
    incarnation bigint NOT NULL,
    version bigint NOT NULL,
    touched_at timestamp with time zone NOT NULL,
    rules_version integer NOT NULL,
    config text NOT NULL,
    summary text NOT NULL
)
WITH (fillfactor='70');
ALTER TABLE public.steppool_executors ALTER COLUMN slot ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.steppool_executors_slot_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.steppool_removed (
    slot bigint NOT NULL
);
CREATE TABLE public.steppool_store (
    format_version integer NOT NULL,
    executors bigint NOT NULL
);
INSERT INTO public.steppool_commands VALUES (1, 2, 8979184242704257426, '[{"op":"addThread","threadName":"a"},{"op":"addThread","threadName":"b"}]');
INSERT INTO public.steppool_commands VALUES (1, 3, 4747361654071402042, '[{"op":"configure","rejectionPolicy":"ABORT"}]');
INSERT INTO public.steppool_commands VALUES (1, 4, -5010076469809027773, '[{"op":"submitTask","taskId":"task-1","durationSteps":2,"interruptible":true}]');
INSERT INTO public.steppool_commands VALUES (1, 5, 8334982722380223264, '[{"op":"submitTask","taskId":"task-2","durationSteps":2,"interruptible":true}]');
INSERT INTO public.steppool_commands VALUES (1, 6, -4850325798094786527, '[{"op":"submitTask","taskId":"task-3","durationSteps":2,"interruptible":true}]');
INSERT INTO public.steppool_commands VALUES (1, 7, 46794925237216830, '[{"op":"submitTask","taskId":"task-4","durationSteps":2,"interruptible":true}]');
INSERT INTO public.steppool_commands VALUES (1, 8, 46794925237216830, '[{"op":"step","steps":1}]');
INSERT INTO public.steppool_commands VALUES (1, 9, 6495424580090180781, '[{"op":"configure","rejectionPolicy":"DISCARD"}]');
INSERT INTO public.steppool_commands VALUES (1, 10, 8052075825038751481, '[{"op":"submitTask","taskId":"task-5","durationSteps":2,"interruptible":true}]');
INSERT INTO public.steppool_commands VALUES (1, 11, 9200903884129788285, '[{"op":"submitTask","taskId":"task-6","durationSteps":2,"interruptible":true}]');
INSERT INTO public.steppool_commands VALUES (1, 12, -2510921074655851663, '[{"op":"submitTask","taskId":"task-7","durationSteps":2,"interruptible":true}]');
INSERT INTO public.steppool_commands VALUES (1, 13, 5397052599632669236, '[{"op":"submitTask","taskId":"task-8","durationSteps":2,"interruptible":true}]');
INSERT INTO public.steppool_commands VALUES (1, 14, -1093027244045796457, '[{"op":"step","steps":1}]');
INSERT INTO public.steppool_commands VALUES (1, 15, -283523967940586748, '[{"op":"configure","rejectionPolicy":"CALLER_RUNS"}]');
INSERT INTO public.steppool_commands VALUES (1, 16, 5388467251590564134, '[{"op":"submitTask","taskId":"task-9","durationSteps":2,"interruptible":true}]');
INSERT INTO public.steppool_commands VALUES (1, 17, 7629364904509572030, '[{"op":"submitTask","taskId":"task-10","durationSteps":2,"interruptible":true}]');
INSERT INTO public.steppool_commands VALUES (1, 18, -8908525720131764752, '[{"op":"submitTask","taskId":"task-11","durationSteps":2,"interruptible":true}]');
INSERT INTO public.steppool_commands VALUES (1, 19, 581835256872497957, '[{"op":"submitTask","taskId":"task-12","durationSteps":2,"interruptible":true}]');
INSERT INTO public.steppool_commands VALUES (1, 20, 581835256872497957, '[{"op":"step","steps":1}]');
INSERT INTO public.steppool_commands VALUES (1, 21, 1467846779644696678, '[{"op":"configure","rejectionPolicy":"DISCARD_OLDEST"}]');
INSERT INTO public.steppool_commands VALUES (1, 22, -8367426768615511197, '[{"op":"submitTask","taskId":"task-13","durationSteps":2,"interruptible":true}]');
INSERT INTO public.steppool_commands VALUES (1, 23, -6461093288668984784, '[{"op":"submitTask","taskId":"task-14","durationSteps":2,"interruptible":true}]');
INSERT INTO public.steppool_commands VALUES (1, 24, 1440196131535447685, '[{"op":"submitTask","taskId":"task-15","durationSteps":2,"interruptible":true}]');
INSERT INTO public.steppool_commands VALUES (1, 25, -3997516201853386232, '[{"op":"submitTask","taskId":"task-16","durationSteps":2,"interruptible":true}]');
INSERT INTO public.steppool_commands VALUES (1, 26, 6835359474517062056, '[{"op":"step","steps":1}]');
INSERT INTO public.steppool_commands VALUES (1, 27, 7953814317725831835, '[{"op":"shutdownThread","threadName":"b"}]');
INSERT INTO public.steppool_commands VALUES (1, 28, 4172192095020284216, '[{"op":"shutdown"}]');
INSERT INTO public.steppool_commands VALUES (1, 29, 3319987385920815070, '[{"op":"submitTask","taskId":"task-17","durationSteps":2,"interruptible":true}]');
INSERT INTO public.steppool_commands VALUES (2, 1, -3470361472400171391, '[{"op":"submitTask","taskId":"t1","durationSteps":8,"interruptible":false}]');
INSERT INTO public.steppool_commands VALUES (2, 2, 5041540260107819401, '[{"op":"submitTask","taskId":"t2","durationSteps":2,"interruptible":true}]');
INSERT INTO public.steppool_commands VALUES (2, 3, 1722062080728517737, '[{"op":"submitTask","taskId":"t3","durationSteps":4,"interruptible":true}]');
INSERT INTO public.steppool_commands VALUES (2, 4, 3308069255450809292, '[{"op":"submitTask","taskId":"t4","durationSteps":1,"interruptible":false}]');
INSERT INTO public.steppool_commands VALUES (2, 5, -2106247766317469289, '[{"op":"submitTask","taskId":"t5","durationSteps":6,"interruptible":false}]');
INSERT INTO public.steppool_commands VALUES (2, 6, -6627213869457184448, '[{"op":"submitTask","taskId":"t6","durationSteps":3,"interruptible":false}]');
INSERT INTO public.steppool_commands VALUES (2, 7, 7224763481407624632, '[{"op":"submitTask","taskId":"t7","durationSteps":2,"interruptible":true}]');
INSERT INTO public.steppool_commands VALUES (2, 8, -614786926795821803, '[{"op":"submitTask","taskId":"t8","durationSteps":7,"interruptible":true}]');
INSERT INTO public.steppool_commands VALUES (2, 9, -8226448996587815092, '[{"op":"submitTask","taskId":"t9","durationSteps":2,"interruptible":false}]');
INSERT INTO public.steppool_commands VALUES (2, 10, -822685691447088697, '[{"op":"submitTask","taskId":"t10","durationSteps":8,"interruptible":true}]');
INSERT INTO public.steppool_commands VALUES (2, 11, -1647331500262684576, '[{"op":"submitTask","taskId":"t11","durationSteps":3,"interruptible":false}]');
INSERT INTO public.steppool_commands VALUES (2, 12, -1647331500262684576, '[{"op":"step","steps":1}]');
INSERT INTO public.steppool_commands VALUES (2, 13, -6301310369347367344, '[{"op":"step","steps":1}]');
INSERT INTO public.steppool_commands VALUES (2, 14, -6301310369347367344, '[{"op":"step","steps":1}]');
INSERT INTO public.steppool_commands VALUES (2, 15, 2475515078569855219, '[{"op":"submitTask","taskId":"t12","durationSteps":7,"interruptible":false}]');
INSERT INTO public.steppool_commands VALUES (2, 16, 409443349606256279, '[{"op":"submitTask","taskId":"t13","durationSteps":1,"interruptible":true}]');
INSERT INTO public.steppool_commands VALUES (2, 17, -1126961560459611327, '[{"op":"step","steps":6}]');
INSERT INTO public.steppool_commands VALUES (2, 18, -1126961560459611327, '[{"op":"step","steps":1}]');
INSERT INTO public.steppool_commands VALUES (2, 19, -4583541606886627805, '[{"op":"step","steps":1}]');
INSERT INTO public.steppool_commands VALUES (2, 20, -4583541606886627805, '[{"op":"step","steps":1}]');
INSERT INTO public.steppool_commands VALUES (2, 21, 5564172841371771988, '[{"op":"step","steps":1}]');
INSERT INTO public.steppool_commands VALUES (2, 22, -8582905864854952956, '[{"op":"step","steps":2}]');
INSERT INTO public.steppool_commands VALUES (2, 23, 3440489189187883555, '[{"op":"step","steps":4}]');
INSERT INTO public.steppool_commands VALUES (2, 24, 3440489189187883555, '[{"op":"step","steps":1}]');
INSERT INTO public.steppool_commands VALUES (2, 25, 3440489189187883555, '[{"op":"step","steps":1}]');
INSERT INTO public.steppool_commands VALUES (2, 26, 8697978084342745205, '[{"op":"submitTask","taskId":"t14","durationSteps":1,"interruptible":false}]');
INSERT INTO public.steppool_commands VALUES (2, 27, -3737734133141044151, '[{"op":"step","steps":1}]');
INSERT INTO public.steppool_commands VALUES (2, 28, -980745102602155735, '[{"op":"submitTask","taskId":"t15","durationSteps":3,"interruptible":false}]');
INSERT INTO public.steppool_commands VALUES (2, 29, -980745102602155735, '[{"op":"step","steps":1}]');
INSERT INTO public.steppool_commands VALUES (2, 30, -980745102602155735, '[{"op":"step","steps":1}]');
INSERT INTO public.steppool_commands VALUES (2, 31, 1505269126200990618, '[{"op":"step","steps":1}]');
INSERT INTO public.steppool_commands VALUES (2, 32, -1295934776073714996, '[{"op":"submitTask","taskId":"t16","durationSteps":6,"interruptible":false}]');
INSERT INTO public.steppool_commands VALUES (2, 33, -1295934776073714996, '[{"op":"step","steps":1}]');
INSERT INTO public.steppool_commands VALUES (2, 34, -1295934776073714996, '[{"op":"step","steps":1}]');
INSERT INTO public.steppool_commands VALUES (2, 35, -8692108641837725145, '[{"op":"submitTask","taskId":"t17","durationSteps":7,"interruptible":true}]');
INSERT INTO public.steppool_commands VALUES (2, 36, 9207279953185257772, '[{"op":"submitTask","taskId":"t18","durationSteps":2,"interruptible":true}]');
INSERT INTO public.steppool_commands VALUES (2, 37, 8547689527334771957, '[{"op":"submitTask","taskId":"t19","durationSteps":6,"interruptible":false}]');
INSERT INTO public.steppool_commands VALUES (2, 38, 8547689527334771957, '[{"op":"step","steps":1}]');
INSERT INTO public.steppool_commands VALUES (2, 39, 8547689527334771957, '[{"op":"step","steps":2}]');
INSERT INTO public.steppool_commands VALUES (2, 40, -6185541716538106891, '[{"op":"step","steps":1}]');
INSERT INTO public.steppool_commands VALUES (2, 41, -6185541716538106891, '[{"op":"step","steps":1}]');
INSERT INTO public.steppool_commands VALUES (2, 42, -6185541716538106891, '[{"op":"step","steps":1}]');
INSERT INTO public.steppool_commands VALUES (2, 43, -6075890149905457786, '[{"op":"cancelTask","taskId":"t18"}]');
INSERT INTO public.steppool_commands VALUES (2, 44, -6075890149905457786, '[{"op":"step","steps":1}]');
INSERT INTO public.steppool_commands VALUES (2, 45, 6592779138629084898, '[{"op":"submitTask","taskId":"t20","durationSteps":1,"interruptible":true}]');
INSERT INTO public.steppool_commands VALUES (3, 53, -4163268961497339139, '[{"op":"step","steps":1}]');
INSERT INTO public.steppool_commands VALUES (2, 46, -5299552642537057710, '[{"op":"submitTask","taskId":"t21","durationSteps":8,"interruptible":true}]');
INSERT INTO public.steppool_commands VALUES (2, 47, -5299552642537057710, '[{"op":"step","steps":1}]');
INSERT INTO public.steppool_commands VALUES (2, 48, -5299552642537057710, '[{"op":"step","steps":1}]');
INSERT INTO public.steppool_commands VALUES (2, 49, 3495396194217352283, '[{"op":"cancelTask","taskId":"t19"}]');
INSERT INTO public.steppool_commands VALUES (2, 50, 3495396194217352283, '[{"op":"step","steps":1}]');
INSERT INTO public.steppool_commands VALUES (2, 51, 1607002040923262570, '[{"op":"step","steps":1}]');
INSERT INTO public.steppool_commands VALUES (2, 52, 8356368942870054578, '[{"op":"submitTask","taskId":"t22","durationSteps":1,"interruptible":true}]');
INSERT INTO public.steppool_commands VALUES (2, 53, 1940871095859670476, '[{"op":"submitTask","taskId":"t23","durationSteps":7,"interruptible":false}]');
INSERT INTO public.steppool_commands VALUES (2, 54, 7449325017193750625, '[{"op":"submitTask","taskId":"t24","durationSteps":8,"interruptible":false}]');
INSERT INTO public.steppool_commands VALUES (2, 55, 816047417474205521, '[{"op":"shutdownNow"}]');
INSERT INTO public.steppool_commands VALUES (2, 56, 307866275782683405, '[{"op":"step","steps":1}]');
INSERT INTO public.steppool_commands VALUES (2, 57, 5022511220146710172, '[{"op":"submitTask","taskId":"t25","durationSteps":1,"interruptible":true}]');
INSERT INTO public.steppool_commands VALUES (2, 58, -2552407666563779609, '[{"op":"submitTask","taskId":"t26","durationSteps":6,"interruptible":false}]');
INSERT INTO public.steppool_commands VALUES (2, 59, -8638859984177994819, '[{"op":"submitTask","taskId":"t27","durationSteps":5,"interruptible":true}]');
INSERT INTO public.steppool_commands VALUES (2, 60, -707212434572911002, '[{"op":"submitTask","taskId":"t28","durationSteps":3,"interruptible":false}]');
INSERT INTO public.steppool_commands VALUES (2, 61, 5109810605951963762, '[{"op":"submitTask","taskId":"t29","durationSteps":3,"interruptible":false}]');
INSERT INTO public.steppool_commands VALUES (2, 62, -1214700426296368697, '[{"op":"submitTask","taskId":"t30","durationSteps":6,"interruptible":true}]');
INSERT INTO public.steppool_commands VALUES (2, 63, -1225445082514315692, '[{"op":"submitTask","taskId":"t31","durationSteps":7,"interruptible":true}]');
INSERT INTO public.steppool_commands VALUES (2, 64, 8669828156525559737, '[{"op":"submitTask","taskId":"t32","durationSteps":5,"interruptible":false}]');
INSERT INTO public.steppool_commands VALUES (2, 65, -6202888192384615788, '[{"op":"submitTask","taskId":"t33","durationSteps":7,"interruptible":true}]');
INSERT INTO public.steppool_commands VALUES (2, 66, 7970363759475657853, '[{"op":"submitTask","taskId":"t34","durationSteps":2,"interruptible":false}]');
INSERT INTO public.steppool_commands VALUES (3, 1, -3470361472400171391, '[{"op":"submitTask","taskId":"t1","durationSteps":1,"interruptible":false}]');
INSERT INTO public.steppool_commands VALUES (3, 2, 5041540260107819401, '[{"op":"submitTask","taskId":"t2","durationSteps":1,"interruptible":true}]');
INSERT INTO public.steppool_commands VALUES (3, 3, 1722062080728517737, '[{"op":"submitTask","taskId":"t3","durationSteps":1,"interruptible":false}]');
INSERT INTO public.steppool_commands VALUES (3, 4, 3308069255450809292, '[{"op":"submitTask","taskId":"t4","durationSteps":2,"interruptible":true}]');
INSERT INTO public.steppool_commands VALUES (3, 5, -1738837620531870322, '[{"op":"submitTask","taskId":"t5","durationSteps":1,"interruptible":false}]');
INSERT INTO public.steppool_commands VALUES (3, 6, 3991764396549871951, '[{"op":"step","steps":1}]');
INSERT INTO public.steppool_commands VALUES (3, 7, 7980587508818771276, '[{"op":"cancelTask","taskId":"t4"}]');
INSERT INTO public.steppool_commands VALUES (3, 8, 6098131375787343523, '[{"op":"submitTask","taskId":"t6","durationSteps":1,"interruptible":true}]');
INSERT INTO public.steppool_commands VALUES (3, 9, -1181739896045354601, '[{"op":"submitTask","taskId":"t7","durationSteps":2,"interruptible":true}]');
INSERT INTO public.steppool_commands VALUES (3, 10, 7289560435521489978, '[{"op":"submitTask","taskId":"t8","durationSteps":1,"interruptible":false}]');
INSERT INTO public.steppool_commands VALUES (3, 11, 6818151114146515111, '[{"op":"submitTask","taskId":"t9","durationSteps":2,"interruptible":true}]');
INSERT INTO public.steppool_commands VALUES (3, 12, 2347239088698686423, '[{"op":"submitTask","taskId":"t10","durationSteps":1,"interruptible":true}]');
INSERT INTO public.steppool_commands VALUES (3, 13, -6855844118907340962, '[{"op":"submitTask","taskId":"t11","durationSteps":1,"interruptible":false}]');
INSERT INTO public.steppool_commands VALUES (3, 14, -2416307407519339607, '[{"op":"submitTask","taskId":"t12","durationSteps":2,"interruptible":true}]');
INSERT INTO public.steppool_commands VALUES (3, 15, 2312724853483235893, '[{"op":"submitTask","taskId":"t13","durationSteps":2,"interruptible":true}]');
INSERT INTO public.steppool_commands VALUES (3, 16, -4099741187085778747, '[{"op":"step","steps":1}]');
INSERT INTO public.steppool_commands VALUES (3, 17, 2021029215513917782, '[{"op":"submitTask","taskId":"t14","durationSteps":2,"interruptible":true}]');
INSERT INTO public.steppool_commands VALUES (3, 18, 2322561896988927244, '[{"op":"step","steps":1}]');
INSERT INTO public.steppool_commands VALUES (3, 19, 7345161391198668718, '[{"op":"step","steps":1}]');
INSERT INTO public.steppool_commands VALUES (3, 20, -8814954387550198593, '[{"op":"submitTask","taskId":"t15","durationSteps":2,"interruptible":false}]');
INSERT INTO public.steppool_commands VALUES (3, 21, -8814954387550198593, '[{"op":"step","steps":1}]');
INSERT INTO public.steppool_commands VALUES (3, 22, -6021826389291947877, '[{"op":"step","steps":1}]');
INSERT INTO public.steppool_commands VALUES (3, 23, 8892331908894303606, '[{"op":"submitTask","taskId":"t16","durationSteps":1,"interruptible":false}]');
INSERT INTO public.steppool_commands VALUES (3, 24, 8892331908894303606, '[{"op":"step","steps":1}]');
INSERT INTO public.steppool_commands VALUES (3, 25, -5170361500492812674, '[{"op":"submitTask","taskId":"t17","durationSteps":1,"interruptible":false}]');
INSERT INTO public.steppool_commands VALUES (3, 26, -3541909898580361332, '[{"op":"step","steps":1}]');
INSERT INTO public.steppool_commands VALUES (3, 27, 1858952695168696409, '[{"op":"step","steps":5}]');
INSERT INTO public.steppool_commands VALUES (3, 28, 46496198793529772, '[{"op":"step","steps":9}]');
INSERT INTO public.steppool_commands VALUES (3, 29, 46496198793529772, '[{"op":"step","steps":1}]');
INSERT INTO public.steppool_commands VALUES (3, 30, 46496198793529772, '[{"op":"step","steps":1}]');
INSERT INTO public.steppool_commands VALUES (3, 31, 46496198793529772, '[{"op":"step","steps":1}]');
INSERT INTO public.steppool_commands VALUES (3, 32, 46496198793529772, '[{"op":"step","steps":1}]');
INSERT INTO public.steppool_commands VALUES (3, 33, 46496198793529772, '[{"op":"step","steps":1}]');
INSERT INTO public.steppool_commands VALUES (3, 34, 46496198793529772, '[{"op":"step","steps":1}]');
INSERT INTO public.steppool_commands VALUES (3, 35, 46496198793529772, '[{"op":"step","steps":1}]');
INSERT INTO public.steppool_commands VALUES (3, 36, 5588793315382715306, '[{"op":"submitTask","taskId":"t18","durationSteps":1,"interruptible":true}]');
INSERT INTO public.steppool_commands VALUES (3, 37, -7587491821229984548, '[{"op":"step","steps":1}]');
INSERT INTO public.steppool_commands VALUES (3, 38, -7587491821229984548, '[{"op":"step","steps":1}]');
INSERT INTO public.steppool_commands VALUES (3, 39, -4790337247131545770, '[{"op":"submitTask","taskId":"t19","durationSteps":1,"interruptible":true}]');
INSERT INTO public.steppool_commands VALUES (3, 40, -8156101929090616766, '[{"op":"step","steps":1}]');
INSERT INTO public.steppool_commands VALUES (3, 41, -390108965341798138, '[{"op":"submitTask","taskId":"t20","durationSteps":2,"interruptible":true}]');
INSERT INTO public.steppool_commands VALUES (3, 42, 2145988100397756771, '[{"op":"submitTask","taskId":"t21","durationSteps":1,"interruptible":true}]');
INSERT INTO public.steppool_commands VALUES (3, 43, -1088912373106490286, '[{"op":"submitTask","taskId":"t22","durationSteps":2,"interruptible":true}]');
INSERT INTO public.steppool_commands VALUES (3, 44, -7936990178610131583, '[{"op":"submitTask","taskId":"t23","durationSteps":2,"interruptible":false}]');
INSERT INTO public.steppool_commands VALUES (3, 45, -8695575731711965551, '[{"op":"submitTask","taskId":"t24","durationSteps":2,"interruptible":false}]');
INSERT INTO public.steppool_commands VALUES (3, 46, 8248794452159507182, '[{"op":"submitTask","taskId":"t25","durationSteps":2,"interruptible":false}]');
INSERT INTO public.steppool_commands VALUES (3, 47, 362726509517140282, '[{"op":"submitTask","taskId":"t26","durationSteps":2,"interruptible":true}]');
INSERT INTO public.steppool_commands VALUES (3, 48, 5428205110338915184, '[{"op":"submitTask","taskId":"t27","durationSteps":1,"interruptible":true}]');
INSERT INTO public.steppool_commands VALUES (3, 49, 7949730792824322481, '[{"op":"step","steps":4}]');
INSERT INTO public.steppool_commands VALUES (3, 50, 7510420746670361287, '[{"op":"step","steps":1}]');
INSERT INTO public.steppool_commands VALUES (3, 51, -2318287557128072477, '[{"op":"submitTask","taskId":"t28","durationSteps":2,"interruptible":true}]');
INSERT INTO public.steppool_commands VALUES (3, 52, -2318287557128072477, '[{"op":"step","steps":1}]');
INSERT INTO public.steppool_commands VALUES (3, 54, -4163268961497339139, '[{"op":"step","steps":1}]');
INSERT INTO public.steppool_commands VALUES (3, 55, 108962535582362512, '[{"op":"step","steps":1}]');
INSERT INTO public.steppool_commands VALUES (3, 56, 108962535582362512, '[{"op":"step","steps":1}]');
INSERT INTO public.steppool_commands VALUES (3, 57, -7582361960981335127, '[{"op":"step","steps":10}]');
INSERT INTO public.steppool_commands VALUES (3, 58, -7582361960981335127, '[{"op":"step","steps":1}]');
INSERT INTO public.steppool_commands VALUES (3, 59, -1796519174359856441, '[{"op":"submitTask","taskId":"t29","durationSteps":2,"interruptible":false}]');
INSERT INTO public.steppool_commands VALUES (3, 60, -1796519174359856441, '[{"op":"step","steps":1}]');
INSERT INTO public.steppool_commands VALUES (3, 61, -2777162928219857698, '[{"op":"step","steps":1}]');
INSERT INTO public.steppool_commands VALUES (3, 62, -2777162928219857698, '[{"op":"step","steps":1}]');
INSERT INTO public.steppool_commands VALUES (3, 63, 4867664356123003112, '[{"op":"shutdownNow"}]');
INSERT INTO public.steppool_commands VALUES (3, 64, -2796640446260490233, '[{"op":"submitTask","taskId":"t30","durationSteps":2,"interruptible":true}]');
INSERT INTO public.steppool_commands VALUES (3, 65, -2912838928733431467, '[{"op":"submitTask","taskId":"t31","durationSteps":2,"interruptible":true}]');
INSERT INTO public.steppool_commands VALUES (3, 66, -7654894811679612859, '[{"op":"submitTask","taskId":"t32","durationSteps":1,"interruptible":true}]');
INSERT INTO public.steppool_commands VALUES (3, 67, -482996576615051978, '[{"op":"submitTask","taskId":"t33","durationSteps":2,"interruptible":true}]');
INSERT INTO public.steppool_commands VALUES (3, 68, 5795194729482895335, '[{"op":"submitTask","taskId":"t34","durationSteps":2,"interruptible":true}]');
INSERT INTO public.steppool_commands VALUES (3, 69, 8697872206233331246, '[{"op":"submitTask","taskId":"t35","durationSteps":1,"interruptible":true}]');
INSERT INTO public.steppool_commands VALUES (3, 70, 8907214281896579309, '[{"op":"submitTask","taskId":"t36","durationSteps":1,"interruptible":true}]');
INSERT INTO public.steppool_commands VALUES (3, 71, 8043061762749112093, '[{"op":"submitTask","taskId":"t37","durationSteps":2,"interruptible":true}]');
INSERT INTO public.steppool_executors OVERRIDING SYSTEM VALUE VALUES ('manual', 1, 5635328668162251938, 29, '2026-12-29 10:50:40.869582+00', 1, '{"model":"MANUAL","corePoolSize":2,"maximumPoolSize":2,"keepAliveSteps":60,"queueCapacity":1,"rejectionPolicy":"ABORT","allowCoreThreadTimeOut":false,"terminatedHookSteps":0}', '{"id":"manual","version":29,"step":4,"lastSeq":35,"state":"SHUTTING_DOWN","runState":"SHUTDOWN","ctl":1,"config":{"model":"MANUAL","corePoolSize":2,"maximumPoolSize":2,"keepAliveSteps":60,"queueCapacity":1,"rejectionPolicy":"DISCARD_OLDEST","allowCoreThreadTimeOut":false,"terminatedHookSteps":0},"stats":{"poolSize":1,"activeCount":1,"queueSize":0,"largestPoolSize":2,"largestQueueSize":1,"submitted":17,"completed":4,"interrupted":0,"rejected":2,"discarded":4,"dropped":4,"callerRan":2,"cancelled":0,"drained":0},"warnings":[{"code":"SILENT_LOSS","detail":"DISCARD_OLDEST throws tasks away without telling their submitter, so a Future of such a task never completes. ABORT and CALLER_RUNS lose nothing unseen."}]}');
INSERT INTO public.steppool_executors OVERRIDING SYSTEM VALUE VALUES ('jdk', 2, 1354301115534985897, 66, '2026-12-29 10:50:41.596932+00', 1, '{"model":"JDK","corePoolSize":1,"maximumPoolSize":5,"keepAliveSteps":5,"queueCapacity":5,"rejectionPolicy":"CALLER_RUNS","allowCoreThreadTimeOut":false,"terminatedHookSteps":0}', '{"id":"jdk","version":66,"step":39,"lastSeq":79,"state":"TERMINATED","runState":"TERMINATED","ctl":1610612736,"config":{"model":"JDK","corePoolSize":1,"maximumPoolSize":5,"keepAliveSteps":5,"queueCapacity":5,"rejectionPolicy":"CALLER_RUNS","allowCoreThreadTimeOut":false,"terminatedHookSteps":0},"stats":{"poolSize":0,"activeCount":0,"queueSize":0,"largestPoolSize":5,"largestQueueSize":5,"submitted":34,"completed":16,"interrupted":1,"rejected":0,"discarded":10,"dropped":0,"callerRan":1,"cancelled":2,"drained":4},"warnings":[]}');
INSERT INTO public.steppool_executors OVERRIDING SYSTEM VALUE VALUES ('tomcat', 3, 6823877916899171195, 71, '2026-12-29 10:50:42.030143+00', 1, '{"model":"TOMCAT","corePoolSize":1,"maximumPoolSize":1,"keepAliveSteps":3,"queueCapacity":3,"rejectionPolicy":"DISCARD","allowCoreThreadTimeOut":true,"terminatedHookSteps":0}', '{"id":"tomcat","version":71,"step":56,"lastSeq":76,"state":"TERMINATED","runState":"TERMINATED","ctl":1610612736,"config":{"model":"TOMCAT","corePoolSize":1,"maximumPoolSize":1,"keepAliveSteps":3,"queueCapacity":3,"rejectionPolicy":"DISCARD","allowCoreThreadTimeOut":true,"terminatedHookSteps":0},"stats":{"poolSize":0,"activeCount":0,"queueSize":0,"largestPoolSize":1,"largestQueueSize":3,"submitted":37,"completed":17,"interrupted":0,"rejected":0,"discarded":19,"dropped":0,"callerRan":0,"cancelled":1,"drained":0},"warnings":[{"code":"SILENT_LOSS","detail":"DISCARD throws tasks away without telling their submitter, so a Future of such a task never completes. ABORT and CALLER_RUNS lose nothing unseen."}]}');
INSERT INTO public.steppool_store VALUES (1, 3);
SELECT pg_catalog.setval('public.steppool_executors_slot_seq', 3, true);
ALTER TABLE ONLY public.steppool_commands
    ADD CONSTRAINT steppool_commands_pkey PRIMARY KEY (slot, version);
ALTER TABLE ONLY public.steppool_executors
    ADD CONSTRAINT steppool_executors_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.steppool_removed
    ADD CONSTRAINT steppool_removed_pkey PRIMARY KEY (slot);
