/*  What testkin runs SWI-Prolog on, with the paths of two files.

    The first has the facts, rules(Path, Text) for each file of rules, and task(Task). The second
    gets columns(...), a row(...) for each answer and `end`; or else, at some point, failure(Text).
    A cell is a number or a string.
*/
:- module(session, []).

:- use_module(testkin).
:- user:use_module(testkin).

:- dynamic rules/2, task/1.
:- initialization(main, main).

main([Input, Answers]) :-
    open(Answers, write, _, [alias(answers), encoding(utf8)]),
    setup_call_cleanup(open(Input, read, Stream), load_input(Stream), close(Stream)),
    catch(run, Problem, report(Problem)),
    answer(end).

% Where an unknown name was met is of no interest: it is somewhere in here.
report(error(existence_error(Kind, Name), _)) :-
    !,
    print_message(error, error(existence_error(Kind, Name), _)).
report(error(Formal, Context)) :-
    !,
    print_message(error, error(Formal, Context)).
report(Ball) :-
    print_message(error, unhandled_exception(Ball)).

run :-
    forall(rules(Path, Text), load_rules(Path, Text)),
    testkin:add_usual_matchings,
    task(Task),
    perform(Task).

load_rules(Path, Text) :-
    setup_call_cleanup(open_string(Text, Stream),
                       ( set_stream(Stream, file_name(Path)), load_files(user:Path, [stream(Stream)]) ),
                       close(Stream)).

% The input is only ever asserted, and only as these predicates.
load_input(Stream) :-
    read(Stream, Fact),
    (   Fact == end_of_file
    ->  true
    ;   functor(Fact, Name, Arity),
        home(Name/Arity, Module),
        assertz(Module:Fact),
        load_input(Stream)
    ).

home(Predicate, Module) :-
    member(Module-Predicates,
           [ user-[invokes/9, exception/2, endpoint/4, mark/5],
             testkin-[test/1, any_call/9, request/7, pattern/2, uri_pattern/2],
             session-[rules/2, task/1]
           ]),
    memberchk(Predicate, Predicates),
    !.

% The first error ends it, also one that is met while rules are loaded.
:- multifile user:message_hook/3.
user:message_hook(Problem, error, Lines) :-
    is_stream(answers),
    with_output_to(string(Message), print_message_lines(current_output, '', Lines)),
    (   Problem \= error(syntax_error(_), _),
        source_location(File, Line)
    ->  format(string(Placed), "~w:~w: ~w", [File, Line, Message])
    ;   Placed = Message
    ),
    session:stop(Placed).

stop(Message) :-
    normalize_space(string(Text), Message),
    answer(failure(Text)),
    halt(0).

answer(Term) :-
    write_term(answers, Term, [quoted(true), fullstop(true), nl(true), ignore_ops(true)]).

answer(Name, Values) :-
    copy_term(Values, Named, _),
    numbervars(Named, 0, _, [singletons(true)]),
    maplist(cell, Named, Cells),
    Term =.. [Name|Cells],
    answer(Term).

cell(Value, Cell) :-
    (   ( integer(Value) ; float(Value), Value =:= Value, abs(Value) < inf )
    ->  Cell = Value
    ;   ( atom(Value) ; string(Value) )
    ->  atom_string(Value, Cell)
    ;   format(string(Cell), "~W", [Value, [quoted(true), numbervars(true), cycles(true)]])
    ).

perform(query(Text, Limit)) :-
    read_goal(Text, Read, Bindings),
    ( nonvar(Read), Read = (?- Goal) -> true ; Goal = Read ),
    exclude(is_hidden, Bindings, Shown),
    (   Shown == []
    ->  answer(columns, [result]),
        ( user:Goal -> answer(row, [true]) ; answer(row, [false]) )
    ;   maplist(arg(1), Shown, Names),
        maplist(arg(2), Shown, Values),
        answer(columns, Names),
        forall(call_nth(user:Goal, Count), ( within(Limit, Count), answer(row, Values) ))
    ).
perform(similar(Domain, Source, Criterion, Firsts, Floor, Detail)) :-
    testkin:known_criterion(Criterion),
    testkin:witnesses(Domain, Source, _, Tests),
    answer(columns, [similar]),
    forall(( member(Test1-Own, Tests),
             ( Firsts == [] -> true ; memberchk(Test1, Firsts) ),
             member(Test2-Theirs, Tests),
             Test1 \== Test2
           ),
           report_pair(Floor, Detail, Test1, Test2, testkin:scored(Criterion, Domain, Own, Theirs))).

read_goal(Text, Goal, Bindings) :-
    term_string(Goal, Text, [variable_names(Bindings), module(user), subterm_positions(Positions)]),
    arg(2, Positions, End),
    sub_atom(Text, End, _, 0, Rest),
    split_string(Rest, "", " \t\r\n.", [More]),
    (   ( More == "" ; sub_string(More, 0, _, _, "%") )
    ->  true
    ;   stop("a full stop ends the goal: join goals with commas")
    ).

is_hidden(Name=_) :-
    sub_atom(Name, 0, _, _, '_').

within(Limit, Count) :-
    (   Count =< Limit
    ->  true
    ;   format(string(Message), "the goal has more answers than the limit of ~D: \c
                                 narrow it, wrap it in limit(N, Goal), or raise --max-answers", [Limit]),
        stop(Message)
    ).

report_pair(Floor, Detail, Test1, Test2, Scored) :-
    findall(Score-Texts,
            ( call(Scored, Witness1, Witness2, Exact),
              Score is float(Exact),
              describe(Detail, [Witness1, Witness2], Texts) ),
            Found),
    (   keysort(Found, [Least-LeastTexts|_]),
        ( Floor =:= 0 ; Least >= Floor )
    ->  sort(1, @>=, Found, [Most-MostTexts|_]),
        append([[Test1, Test2, Least, Most], LeastTexts, MostTexts], Values),
        answer(row, Values)
    ;   true
    ).

describe(scores, _, []).
describe(witnesses, Witnesses, Texts) :-
    maplist(witness_text, Witnesses, Texts).

witness_text(Elements, Text) :-
    maplist(element_text, Elements, Parts),
    atomic_list_concat(Parts, ', ', Text).

element_text(invokes(_, _, _, _, _, _, _, Callee, _), Text) :-
    testkin:canonical_name(Callee, Text).
element_text(endpoint(_, _, Method, URI), Text) :-
    testkin:pattern_of(URI, Pattern),
    atomic_list_concat([Method, Pattern], ' ', Text).
