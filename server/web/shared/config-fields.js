// The controls for a pool's settings, shared by creating, retuning and sizing.
/** @import { Values } from "./forms.js" */
import { checkField, controlsOf, numberField, selectField } from "./forms.js";

export const MODELS = { JDK: "JDK ThreadPoolExecutor", TOMCAT: "Tomcat" };

export const POLICIES = {
  ABORT: "Abort",
  CALLER_RUNS: "Caller runs",
  DISCARD: "Discard",
  DISCARD_OLDEST: "Discard oldest",
};

export const policyField = () => selectField("When full", "rejectionPolicy", POLICIES);

/** @param {string} name */
export const capacityField = (name = "queueCapacity") =>
  numberField("Queue capacity", name, { placeholder: "unbounded" });

/**
 * Offers only the queues that the model has: MANUAL has no unbounded one, and only JDK a hand-off.
 * @param {Element} scope
 * @param {string} model
 */
export function fitCapacity(scope, model) {
  for (const control of controlsOf(scope).filter(({ name }) => name.endsWith("queueCapacity"))) {
    control.required = model === "MANUAL";
    control.placeholder = model === "MANUAL" ? "1 or more" : "unbounded";
    control.min = model === "JDK" ? "0" : "1";
  }
}

export const configFields = () => [
  numberField("Core threads", "corePoolSize", { value: 2, required: true }),
  numberField("Maximum threads", "maximumPoolSize", { value: 4, min: 1, required: true }),
  capacityField(),
  numberField("Keep-alive steps", "keepAliveSteps", { value: 10, required: true }),
  policyField(),
];

export const timeOutField = () => checkField("Core threads time out", "allowCoreThreadTimeOut");

/**
 * Spells out that a blank capacity is unbounded, since an absent one means "as it is".
 * @param {Values} values
 * @returns {Values}
 */
export const withCapacity = (values) => ({ ...values, queueCapacity: values.queueCapacity ?? -1 });
