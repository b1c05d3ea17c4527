% A criterion and a notion of matching of one's own:
%
%     testkin similar --rules same_route.pl --criterion sameRoute
%     testkin similar --rules same_route.pl --criterion sameRoute --domain class
%     testkin similar --rules same_route.pl --criterion nonemptyEqSet --domain class

% Two tests take the same route if they start alike and end alike. The score is the share of the
% longer trace that they have in common from the start.
criterion(sameRoute, Domain, Trace1, Trace2, Score) :-
    common_start(Domain, Trace1, Trace2, Common),
    Common > 0,
    last(Trace1, Last1),
    last(Trace2, Last2),
    once(matching(Domain, Last1, Last2)),
    length(Trace1, Length1),
    length(Trace2, Length2),
    Score is Common / max(Length1, Length2).

common_start(Domain, [First|Rest1], [Second|Rest2], Count) :-
    matching(Domain, First, Second),
    !,
    common_start(Domain, Rest1, Rest2, Later),
    Count is Later + 1.
common_start(_, _, _, 0).

% In the domain `class`, calls match if their callees belong to one class.
matching(class, Call1, Call2) :-
    callee_class(Call1, Class),
    callee_class(Call2, Class).

callee_class(invokes(_, _, _, _, _, _, _, Callee, _), Class) :-
    atomic_list_concat([Class|_], :, Callee).
