#include "api/trace/checks/day_order.h"

static void swap_days_and_months(const Layout *layout, TimedTask *tasks, size_t count) {
    for (size_t i = 0; i < count; i++) {
        int64_t at_micros = date_swap_day_and_month(tasks[i].at_micros);
        if (!layout->duration.present) {
            int64_t old_micros = packed_duration_micros(tasks[i]);
            int64_t new_micros =
                date_swap_day_and_month(tasks[i].at_micros + old_micros) - at_micros;
            tasks[i].duration_micros += endpoint_pack(new_micros - old_micros, 0);
        }
        tasks[i].at_micros = at_micros;
    }
}

static bool are_possible(const TimedTask *tasks, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (tasks[i].duration_micros < 0 || packed_duration_micros(tasks[i]) > MAX_TASK_MICROS) {
            return false;
        }
    }
    return true;
}

// The order that a cell proves, if any.
static DayOrder observe(DayOrderCheck *check, Column *column, const Row *row) {
    DateOrders orders = date_possible_orders(column_cell(column, row));
    if (orders.day_first != orders.month_first) {
        return orders.day_first ? DAY_FIRST : MONTH_FIRST;
    }
    if (!orders.day_first) {
        return ORDER_UNKNOWN;
    }
    column->day_order = DAY_FIRST;
    check->has_offsets |= orders.has_offset;
    if (orders.differ && !check->is_in_doubt) {
        check->is_in_doubt = true;
        column_explain(column, row, CELL_YEAR_LAST, &check->doubt);
    }
    return ORDER_UNKNOWN;
}

bool day_order_follow(DayOrderCheck *check, Layout *layout, const Row *row, TimedTask *tasks,
                      size_t count, Problem *problem) {
    bool has_such_dates = layout_stamp(layout)->day_order != ORDER_UNKNOWN;
    if (count > 0 && !has_such_dates) {
        check->is_settled = true;
        return true;
    }
    bool was_in_doubt = check->is_in_doubt && count > 0;
    DayOrder order = observe(check, &layout->start, row);
    order = order != ORDER_UNKNOWN ? order : observe(check, &layout->end, row);
    if (order == MONTH_FIRST && was_in_doubt) {
        if (!check->has_offsets) {
            swap_days_and_months(layout, tasks, count);
        }
        if (check->has_offsets || !are_possible(tasks, count)) {
            return day_order_check(check, problem);
        }
    }
    if (order != ORDER_UNKNOWN) {
        layout->start.day_order = layout->end.day_order = order;
        check->is_settled = true;
        check->is_in_doubt = false;
    }
    return true;
}

bool day_order_check(const DayOrderCheck *check, Problem *problem) {
    if (check->is_in_doubt) {
        *problem = check->doubt;
    }
    return !check->is_in_doubt;
}
