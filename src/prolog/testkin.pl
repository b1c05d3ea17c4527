/*  Reasoning about tests' facts, after De Angelis, Pellegrini and Proietti, "Automatic Extraction of
    Behavioral Features for Test Program Similarity Analysis". docs/prolog.md is the manual.

    Facts and users' rules live in the module user. Which calls are requests, and which pattern a URI
    matches, is decided by testkin and given as facts, so that both go by one table.
*/
:- module(testkin,
          [ trace/2, sequence/4, similar_tp/8, set_of/3, matching_URIs/2, same_method/2,
            filter/6, isHttpMethod/1, httpMethod/3, method/2, head/2, rest_api_regex/1
          ]).

:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(pairs)).
:- autoload(library(pcre), [re_match/2]).

:- multifile user:invokes/9, user:exception/2, user:endpoint/4, user:mark/5,
    user:matching/3, user:criterion/5, user:domain/2.
:- dynamic user:invokes/9, user:exception/2, user:endpoint/4, user:mark/5,
    user:matching/3, user:criterion/5, user:domain/2.

% test(Test): each that has facts, in order.
% any_call(...): as invokes/9, but with the callees that are left out, for a test that has such.
% request(Test, BranchingPoints, SeqNum, Callee, Parameters, HTTPMethod, URI).
% pattern(Expression, Name): in order.
% uri_pattern(URI, Name): for each URI of a request.
:- dynamic test/1, any_call/9, request/7, pattern/2, uri_pattern/2, known_name/2.

% Traces

%!  trace(?Test, -Trace) is nondet.
%   Trace lists the invokes/9 facts of one path through Test.
trace(Test, Trace) :-
    test(Test),
    findall(Call, call_of(Test, Call), Calls),
    trace_among(Calls, Trace).

call_of(Test, Call) :-
    Call = invokes(Test, _, _, _, _, _, _, _, _),
    user:Call.

any_call_of(Test, invokes(Test, Path, Number, Caller, Point, Epoch, Condition, Callee, Values)) :-
    any_call(Test, Path, Number, Caller, Point, Epoch, Condition, Callee, Values).

% In the standard order a path comes just before those that extend it.
trace_among(Calls, Trace) :-
    sort(3, @=<, Calls, ByNumber),
    map_list_to_pairs(arg(2), ByNumber, Keyed),
    keysort(Keyed, ByPath),
    group_pairs_by_key(ByPath, Groups),
    way_to_leaf(Groups, [], Way),
    reverse(Way, FromRoot),
    pairs_values(FromRoot, Parts),
    append(Parts, Trace).

% Before has the groups on the way to the last one, deepest first.
way_to_leaf([Path-Calls|Later], Before, Way) :-
    include(lies_on(Path), Before, Above),
    Here = [Path-Calls|Above],
    (   \+ ( Later = [Next-_|_], prefix(Path, Next) ),
        Way = Here
    ;   way_to_leaf(Later, Here, Way)
    ).

lies_on(Leaf, Path-_) :-
    prefix(Path, Leaf).

%!  sequence(+Domain, +Source, ?Test, -Elements) is nondet.
%   Elements are those of one trace, and are never none. Source is trace or iseq.
sequence(Domain, Source, Test, Elements) :-
    must_be(oneof([trace, iseq]), Source),
    base_of(Domain, Base),
    test(Test),
    elements(Base, Test, All),
    include(belongs(Source), All, Elements),
    Elements \== [].

base_of(Domain, Base) :-
    must_be(atom, Domain),
    (   \+ clause(user:matching(Domain, _, _), _)
    ->  existence_error(domain, Domain)
    ;   user:domain(Domain, Declared)
    ->  must_be(oneof([invokes, endpoint]), Declared),
        Base = Declared
    ;   ( Domain == endpoint ; clause(user:matching(Domain, Head, _), _), subsumes_term(endpoint(_, _, _, _), Head) )
    ->  Base = endpoint
    ;   Base = invokes
    ).

elements(invokes, Test, Calls) :-
    trace(Test, Calls).
elements(endpoint, Test, Endpoints) :-
    findall(Call, ( any_call_of(Test, Call) *-> true ; call_of(Test, Call) ), Calls),
    (   Calls == []
    ->  Endpoint = endpoint(Test, _, _, _),
        findall(Endpoint, user:Endpoint, Endpoints)
    ;   trace_among(Calls, Trace),
        convlist(endpoint_of, Trace, Endpoints)
    ).

endpoint_of(invokes(Test, Path, Number, Caller, _, _, _, Callee, Parameters),
            endpoint(Test, Method, HTTPMethod, URI)) :-
    once(request(Test, Path, Number, Callee, Parameters, HTTPMethod, URI)),
    method(Caller, Method).

belongs(trace, _).
belongs(iseq, Element) :-
    (   Element = invokes(Test, _, _, Caller, _, _, _, _, _)
    ->  true
    ;   Element = endpoint(Test, Caller, _, _)
    ),
    method(Caller, Method),
    once(( own_name(Test, Name), test_method(Name, Method) )).

% The tests of a named command have "JOB/" before their own names.
own_name(Test, Test).
own_name(Test, Name) :-
    sub_atom(Test, _, _, After, /),
    sub_atom(Test, _, After, 0, Name).

% 'pkg.Class:method[2]' is run by 'pkg/Class:method'.
test_method(Test, Method) :-
    (   once(sub_atom(Test, Colon, _, _, :)),
        sub_atom(Test, Length, _, _, '['),
        Length > Colon
    ->  sub_atom(Test, 0, Length, _, Plain)
    ;   Plain = Test
    ),
    atomic_list_concat(Parts, '.', Plain),
    atomic_list_concat(Parts, /, Method).

% Matching

% Run once the user's rules are loaded, since their own clauses for a domain replace the usual one.
add_usual_matchings :-
    forall(( usual_matching(Domain, First, Second, Body), \+ has_clause_for(matching(_, _, _), Domain) ),
           assertz(( user:matching(Domain, First, Second) :- testkin:Body ))).

usual_matching(invokes, invokes(_, _, _, _, _, _, _, First, _), invokes(_, _, _, _, _, _, _, Second, _),
               same_method(First, Second)).
usual_matching(endpoint, endpoint(_, _, Method, First), endpoint(_, _, Method, Second),
               matching_URIs(First, Second)).

has_clause_for(Head, Name) :-
    clause(user:Head, _),
    arg(1, Head, Own),
    Own == Name,
    !.

%!  same_method(+First, +Second) is semidet.
%   'a/B:m(I)V' and 'a/B:m:(I)V' are one method.
same_method(First, Second) :-
    canonical_name(First, Name),
    canonical_name(Second, Name).

canonical_name(Spelling, Name) :-
    (   known_name(Spelling, Known)
    ->  true
    ;   split_name(Spelling, Method, Descriptor),
        (   Descriptor == ''
        ->  Known = Method
        ;   atomic_list_concat([Method, :, Descriptor], Known)
        ),
        assertz(known_name(Spelling, Known))
    ),
    Name = Known.

split_name(Name, Method, Descriptor) :-
    (   once(sub_atom(Name, Length, _, _, '('))
    ->  sub_atom(Name, 0, Length, _, Front),
        sub_atom(Name, Length, _, 0, Descriptor),
        ( atom_concat(Bare, :, Front) -> Method = Bare ; Method = Front )
    ;   Method = Name,
        Descriptor = ''
    ).

%!  matching_URIs(+First, +Second) is semidet.
matching_URIs(First, Second) :-
    pattern_of(First, Pattern),
    pattern_of(Second, Pattern).

pattern_of(URI, Pattern) :-
    (   uri_pattern(URI, Known)
    ->  Pattern = Known
    ;   pattern(Expression, Name),
        re_match(Expression, URI)
    ->  Pattern = Name
    ;   Pattern = URI
    ).

rest_api_regex(Expression) :-
    pattern(Atom, _),
    atom_string(Atom, Expression).

%!  set_of(+Domain, +Elements, -Set) is det.
%   Set has those that match no earlier one.
set_of(_, [], []).
set_of(Domain, [First|Rest], [First|Set]) :-
    exclude(user:matching(Domain, First), Rest, Others),
    set_of(Domain, Others, Set).

% Criteria

%!  similar_tp(+Domain, +Source, ?Criterion, ?Test1, ?Test2, -Witness1, -Witness2, -Score) is nondet.
similar_tp(Domain, Source, Criterion, Test1, Test2, Witness1, Witness2, Score) :-
    known_criterion(Criterion),
    witnesses(Domain, Source, Test1, Firsts),
    witnesses(Domain, Source, Test2, Seconds),
    member(Test1-Own, Firsts),
    member(Test2-Theirs, Seconds),
    Test1 \== Test2,
    scored(Criterion, Domain, Own, Theirs, Witness1, Witness2, Score).

usual_criterion(Name) :-
    member(Name, [ nonemptyEqSet, nonemptySubSet, nonemptyIntersection,
                   nonemptyEqSeq, nonemptySubSeq, nonemptyCommonSeq ]).

known_criterion(Name) :-
    var(Name),
    !,
    usual_criterion(Name).
known_criterion(Name) :-
    (   ( usual_criterion(Name) ; has_clause_for(criterion(_, _, _, _, _), Name) )
    ->  true
    ;   existence_error('criterion/5 clause for', Name)
    ).

% For each test that Test may be, Test-Witnesses, where each is Elements-Set.
witnesses(Domain, Source, Test, Tests) :-
    findall(Test-(Elements-Set),
            ( sequence(Domain, Source, Test, Elements), set_of(Domain, Elements, Set) ),
            Pairs),
    group_pairs_by_key(Pairs, Tests).

scored(Criterion, Domain, Own, Theirs, Witness1, Witness2, Score) :-
    member(Witness1-Set1, Own),
    member(Witness2-Set2, Theirs),
    (   has_clause_for(criterion(_, _, _, _, _), Criterion)
    ->  user:criterion(Criterion, Domain, Witness1, Witness2, Found)
    ;   holds(Criterion, Domain, Witness1-Set1, Witness2-Set2, Found)
    ),
    (   number(Found)
    ->  Score = Found
    ;   throw(error(type_error(number, Found), context(criterion/5, 'as the score')))
    ).

holds(nonemptyEqSet, Domain, _-Set1, _-Set2, 1.0) :-
    maplist(matches_some(Domain, Set2), Set1),
    maplist(matches_some(Domain, Set1), Set2).
holds(nonemptySubSet, Domain, _-Set1, _-Set2, Score) :-
    maplist(matches_some(Domain, Set2), Set1),
    length(Set1, Size),
    share(Size, Set2, Set2, Score).
holds(nonemptyIntersection, Domain, _-Set1, _-Set2, Score) :-
    include(matches_some(Domain, Set2), Set1, Shared),
    length(Shared, Size),
    share(Size, Set1, Set2, Score).
holds(nonemptyEqSeq, Domain, First-_, Second-_, 1.0) :-
    same_length(First, Second),
    once(maplist(user:matching(Domain), First, Second)).
holds(nonemptySubSeq, Domain, First-_, Second-_, Score) :-
    subsequence(First, Second, Domain),
    length(First, Length),
    share(Length, Second, Second, Score).
holds(nonemptyCommonSeq, Domain, First-_, Second-_, Score) :-
    common_length(Domain, First, Second, Length),
    share(Length, First, Second, Score).

matches_some(Domain, Set, Element) :-
    member(Other, Set),
    user:matching(Domain, Element, Other),
    !.

% Count, if it is any, over the length of the shorter list. A matching that is no equivalence could
% make that more than 1.
share(Count, First, Second, Score) :-
    Count > 0,
    length(First, Length1),
    length(Second, Length2),
    Score is min(1.0, float(Count) / min(Length1, Length2)).

subsequence([], _, _).
subsequence([Wanted|Rest], [Next|Later], Domain) :-
    (   user:matching(Domain, Wanted, Next)
    ->  subsequence(Rest, Later, Domain)
    ;   subsequence([Wanted|Rest], Later, Domain)
    ).

common_length(Domain, First, Second, Length) :-
    findall(0, member(_, Second), Zeros),
    foldl(next_row(Domain, Second), First, Zeros, Row),
    last(Row, Length).

next_row(Domain, Second, Element, Above, Row) :-
    foldl(next_cell(Domain, Element), Second, Above, Row, 0-0, _).

next_cell(Domain, Element, Other, Above, Cell, Diagonal-Left, Above-Cell) :-
    (   user:matching(Domain, Element, Other)
    ->  Cell is Diagonal + 1
    ;   Cell is max(Above, Left)
    ).

% Making facts from facts

%!  filter(?Facts, +Schema, +Conditions, +Fields, +Name, -Results) is det.
%   Schema names the arguments of Facts, which if unbound become all facts of its predicate. Each fact
%   that meets the Conditions gives Name(Value, ...), with a value for each field. A field is a name,
%   or a goal that gives the value as one more argument.
filter(Facts, Schema, Conditions, Fields, Name, Results) :-
    (   var(Facts)
    ->  functor(Schema, Predicate, Arity),
        functor(Fact, Predicate, Arity),
        findall(Fact, user:Fact, Facts)
    ;   true
    ),
    convlist(filtered(Schema, Conditions, Fields, Name), Facts, Results).

filtered(Schema, Conditions, Fields, Name, Fact, Result) :-
    forall(member(Condition, Conditions),
           ( filled_in(Schema, Fact, Condition, Goal), user:Goal )),
    maplist(field_value(Schema, Fact), Fields, Values),
    Result =.. [Name|Values].

field_value(Schema, Fact, Field, Value) :-
    filled_in(Schema, Fact, Field, Filled),
    ( compound(Field) -> once(call(user:Filled, Value)) ; Value = Filled ).

filled_in(Schema, Fact, Term, Filled) :-
    (   atom(Term),
        arg(Position, Schema, Name),
        Name == Term
    ->  arg(Position, Fact, Filled)
    ;   compound(Term)
    ->  Term =.. [Functor|Arguments],
        maplist(filled_in(Schema, Fact), Arguments, Values),
        Filled =.. [Functor|Values]
    ;   Filled = Term
    ).

%!  isHttpMethod(+Callee) is semidet.
isHttpMethod(Callee) :-
    once(request(_, _, _, Callee, _, _, _)).

%!  httpMethod(+Callee, +Parameters, -HTTPMethod) is semidet.
%   Fails where the two do not settle it, as for the last call of a builder.
httpMethod(Callee, Parameters, HTTPMethod) :-
    findall(Found, request(_, _, _, Callee, Parameters, Found, _), All),
    sort(All, [HTTPMethod]).

%!  method(+Name, -Method) is det.
%   Method is Name without its descriptor.
method(Name, Method) :-
    split_name(Name, Found, _),
    Method = Found.

head([First|_], First).
