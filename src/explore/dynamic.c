/* invokedynamic, by which javac makes lambdas and joins strings. */
#include "explore/machine.h"

enum {
    MOST_CLOSURES_TRIED = 16,
    RECIPE_ARGUMENT = 1,
    RECIPE_CONSTANT = 2,
};

static TkMember read_handle(const TkClass *class, TkCursor *cursor) {
    TkCursor handle = tk_class_constant(class, tk_cursor_number(cursor, 2)).body;
    tk_cursor_take(&handle, 1);
    return tk_class_member(class, tk_cursor_number(&handle, 2));
}

static TkCursor read_string(const TkClass *class, TkCursor *arguments) {
    TkCursor body = tk_class_constant(class, tk_cursor_number(arguments, 2)).body;
    return tk_class_read_text(class, &body);
}

static void join(TkMachine *machine, const TkInvocation *invocation, TkCursor arguments,
                 TkDatum *string) {
    const TkClass *class = machine->frame->method->code.class;
    TkSplice *splice = tk_splice_new(machine);
    TkCursor descriptor = tk_cursor_of(invocation->callee->descriptor);
    guint next = 0;
    for (TkCursor recipe = read_string(class, &arguments); tk_cursor_left(&recipe) > 0;) {
        gunichar2 unit = tk_text_read_unit(&recipe);
        TkCursor constant =
            unit == RECIPE_CONSTANT ? read_string(class, &arguments) : (TkCursor){0};
        while (tk_cursor_left(&constant) > 0)
            tk_splice_add_unit(splice, tk_text_read_unit(&constant));
        if (unit == RECIPE_ARGUMENT && next < invocation->count)
            tk_splice_add(machine, splice, invocation->arguments[next++],
                          tk_descriptor_letter(tk_descriptor_next(&descriptor)));
        else if (unit != RECIPE_CONSTANT)
            tk_splice_add_unit(splice, unit);
    }
    tk_splice_finish(machine, splice, string);
}

TkDatum tk_finish_dynamic(TkMachine *machine, const TkInvocation *invocation, TkDatum logged) {
    const TkClass *class = machine->frame->method->code.class;
    TkCursor site =
        tk_class_constant(class, tk_operation_constant(tk_frame_operation(machine->frame))).body;
    TkCursor arguments = tk_class_bootstrap(class, tk_cursor_number(&site, 2));
    TkCursor handle = tk_cursor_take(&arguments, 2);
    tk_cursor_take(&arguments, 2);
    TkMember bootstrap = read_handle(class, &handle);
    gboolean takes_input = tk_has_symbolic_argument(invocation);
    if (tk_text_equals(bootstrap.owner, "java/lang/invoke/LambdaMetafactory") && logged.object) {
        tk_cursor_take(&arguments, 2);
        TkReference target = tk_reference_of(read_handle(class, &arguments));
        TkClosure *closure = TK_ARENA_NEW(machine->scratch, TkClosure, 1);
        *closure = (TkClosure){target, invocation->arguments, invocation->count,
                               g_hash_table_lookup(machine->closures, target.whole)};
        g_hash_table_insert(machine->closures, (char *)target.whole, closure);
        logged.object->closure = closure;
        if (machine->frame->method->is_test_code && g_str_has_prefix(target.name, "assert"))
            g_ptr_array_add(machine->result->checks,
                            (char *)tk_format_place(machine, machine->frame, machine->frame->index,
                                                    target.name));
    } else if (takes_input && tk_text_equals(bootstrap.name, "makeConcatWithConstants")) {
        join(machine, invocation, arguments, &logged);
    } else if (takes_input) {
        tk_note_unmodelled(machine, tk_intern(bootstrap.owner));
    }
    return logged;
}

/* A library calls a lambda through a class that is not traced. It is then known by its values. */
void tk_link_captures(TkMachine *machine, const TkClosure *closure, TkDatum *arguments,
                      guint count) {
    if (!closure)
        closure = g_hash_table_lookup(machine->closures, machine->frame->method->self.whole);
    for (guint tried = 0; closure && tried < MOST_CLOSURES_TRIED; tried++) {
        guint same = 0;
        while (same < MIN(closure->count, count) &&
               tk_datum_agrees(closure->captured[same], arguments[same]))
            same++;
        if (same == closure->count) {
            memcpy(arguments, closure->captured, same * sizeof *arguments);
            return;
        }
        closure = closure->earlier;
    }
}
