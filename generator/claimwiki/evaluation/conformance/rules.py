"""The rules. Each yields one sentence for each fault, and does no I/O."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator

from claimwiki.base import urls
from claimwiki.base.ids import sha256
from claimwiki.evaluation.conformance.case import Case, has_text, is_reviewed
from claimwiki.record.markdown import escape
from claimwiki.research import coverage
from claimwiki.research.budgets import KINDS

Faults = Iterator[str]

_SAYS_COMPLETED = re.compile(r"(?<!\\)\*\*(?:completed|已完成)\*\*")
_CLAIM_ID = re.compile(r"(?<!\\)`(c[a-z2-7]{10})`")


def file_binding(case: Case) -> Faults:
    if sha256(case.report_bytes) != case.context.report_sha256:
        yield "report.md is not the file that context.json names."
    if sha256(case.sources_bytes) != case.context.sources_sha256:
        yield "sources.json is not the file that context.json names."
    if case.listed.research != case.context.research:
        yield f"sources.json belongs to another investigation, {case.listed.research}."


def unique_ids(case: Case) -> Faults:
    context = case.context
    kinds: dict[str, Iterable[str]] = {
        "URL": (urls.identity(item.url) for item in context.scope + context.outside),
        "Source": (source.id for source in case.listed.sources),
        "Claim": (claim.id for claim in context.claims),
        "Question": (question.question for question in context.questions),
        "Operation": (operation.operation for operation in context.operations),
    }
    for kind, names in kinds.items():
        yield from (
            f"{kind} {name} occurs {n} times." for name, n in Counter(names).items() if n > 1
        )


def references(case: Case) -> Faults:
    context = case.context
    to_claims = [
        *((q.question, name) for q in context.questions if q.answer for name in q.answer.claims),
        *((conflict.id, name) for conflict in context.conflicts for name in conflict.claims),
        *((seen.id, seen.claim) for seen in context.observations),
    ]
    to_sources = [
        *((claim.id, quote.source) for claim in context.claims for quote in claim.evidence),
        *((item.url, item.source) for item in context.scope + context.outside if item.source),
    ]
    yield from (f"{a} names {b}, which is no claim." for a, b in to_claims if b not in case.claims)
    yield from (
        f"{a} names {b}, which is no source." for a, b in to_sources if b not in case.sources
    )


def completion(case: Case) -> Faults:
    context = case.context
    last = context.history[-1].state if context.history else "never started"
    if last != ("completed" if context.state == "reopened" else context.state):
        yield f"The state is {context.state}, but by its history it is {last}."
    if context.state == "completed":
        if not context.scope:
            yield "It is called completed, and its scope is empty."
        for code, item in case.gaps:
            yield f"It is called completed, despite {code.replace('_', ' ')}: {item}."


def gaps_disclosed(case: Case) -> Faults:
    listed = {(gap.code, item) for gap in case.context.gaps for item in gap.items}
    for code, item in case.gaps:
        if (code, item) not in listed:
            yield f"The gaps leave out {code.replace('_', ' ')}: {item}."


def coverage_counts(case: Case) -> Faults:
    context = case.context
    for item in context.scope + context.outside:
        if item.stage != (stage := case.stage(item)):
            yield f"{item.url} is called {item.stage}, and is {stage}."
    scope = [item.model_copy(update={"stage": case.stage(item)}) for item in context.scope]
    for unit, counts in coverage.measure(scope):
        stated = dict(getattr(context.coverage, unit))
        for name, number in counts:
            if stated[name] != number:
                yield f"coverage.{unit}.{name} is given as {stated[name]}, and is {number}."


def scope_boundary(case: Case) -> Faults:
    for item in case.context.scope:
        if item.source in case.sources and case.source_of(item) is None:
            yield f"{item.url} is covered by {item.source}, a capture of another URL."
    inside = {urls.identity(item.url) for item in case.context.scope}
    for source in case.listed.sources:
        if source.in_scope != (urls.identity(source.url) in inside):
            yield f"{source.id} is wrongly marked as {'in' if source.in_scope else 'out of'} scope."


def source_restriction(case: Case) -> Faults:
    context = case.context
    own = [c for c in context.claims if c.research == context.research and case.stands(c.id)]
    used = {item.source for item in context.scope + context.outside}
    for claim in [*own, *(claim for _, claim in case.answer_claims())]:
        used.update(quote.source for quote in claim.evidence)
    for source in case.listed.sources:
        forbidden = context.restriction.forbidden_url(source)
        if forbidden and source.id in used and has_text(source):
            yield f"{source.id} comes from {forbidden}, which the restriction forbids."


def cited_sources_reviewed(case: Case) -> Faults:
    for question, claim in case.answer_claims():
        for source in case.quoted(claim):
            if not is_reviewed(source):
                yield f"The answer to {question.question} cites {source.id}, which nobody reviewed."


def cited_marks(case: Case) -> Faults:
    standing = (claim for claim in case.context.claims if case.stands(claim.id))
    cited = {quote.source for claim in standing for quote in claim.evidence}
    for source in case.listed.sources:
        if source.cited != (source.id in cited):
            yield f"{source.id} is wrongly marked as {'cited' if source.cited else 'not cited'}."


def answers_supported(case: Case) -> Faults:
    for question in case.context.questions:
        name, answer = question.question, question.answer
        if question.state == "open":
            continue
        if answer is None or not answer.text.strip():
            yield f"{name} is called {question.state}, with no answer or reason."
        elif not answer.claims and not (answer.unanswerable and question.state == "unanswerable"):
            yield f"The answer to {name} rests on no claim."
    for question, claim in case.answer_claims():
        if not case.stands(claim.id):
            fall = "was retracted" if claim.retracted else "quotes a rejected source"
            yield f"The answer to {question.question} rests on {claim.id}, which {fall}."


def claims_quoted(case: Case) -> Faults:
    for claim in case.context.claims:
        if not claim.evidence:
            yield f"{claim.id} has no quote."
        for quote in claim.evidence:
            if not quote.quote.strip() or not 0 <= quote.start == quote.end - len(quote.quote):
                yield f"A quote of {claim.id} does not fit its start and end."
        for source in case.quoted(claim):
            if not has_text(source):
                yield f"{claim.id} quotes {source.id}, which has no text ({source.status})."


def conflicts_resolved(case: Case) -> Faults:
    for conflict in case.context.conflicts:
        if resolution := conflict.resolution:
            if not (resolution.reason.strip() and resolution.by.strip()):
                yield f"{conflict.id} is resolved without a reason or a name."
            if resolution.prefer not in (None, *conflict.claims):
                yield f"{conflict.id} prefers {resolution.prefer}, which is not one of its claims."


def budget(case: Case) -> Faults:
    context = case.context
    for kind in KINDS:
        spent = sum(operation.cost.get(kind, 0) for operation in context.operations)
        stated = context.budget[kind].spent if kind in context.budget else "nothing"
        if stated != spent:
            yield f"The spending on {kind} is given as {stated}, and the operations cost {spent}."
        # The owner may lower a limit later; what was spent under the earlier one was allowed.
        limits = [event.budget.limit(kind) for event in context.history]
        if limits and None not in limits and spent > (most := max(n or 0 for n in limits)):
            yield f"{spent} {kind} were spent, and the limit was {most}."
    for operation in context.operations:
        if any(amount < 0 for amount in operation.cost.values()):
            yield f"Operation {operation.operation} has a cost below zero."


def work_while_active(case: Case) -> Faults:
    for operation in case.context.operations:
        # Times are whole seconds, so a change of state in the same second may have come after.
        before = [event.state for event in case.context.history if event.time < operation.started]
        during = [event.state for event in case.context.history if event.time == operation.started]
        if "active" not in (*before[-1:], *during):
            yield f"Operation {operation.operation} began while the investigation was not active."


def approval_binding(case: Case) -> Faults:
    for draft in case.context.drafts:
        name = f"Revision {draft.revision} of {draft.page}"
        if draft.approval is None:
            if draft.state == "approved":
                yield f"{name} is called approved, with no approval."
        elif draft.sha256 is None:
            yield f"{name} was approved, and the draft's bytes are lost."
        elif draft.approval.sha256 != draft.sha256:
            yield f"{name} has an approval of other bytes."
        elif not draft.approval.by.strip():
            yield f"{name} has an approval that names nobody."


def report_text(case: Case) -> Faults:
    context, report = case.context, case.report
    if _SAYS_COMPLETED.search(report) and context.state != "completed":
        yield f"report.md says completed, and the state is {context.state}."
    for name in sorted(set(_CLAIM_ID.findall(report)) - case.claims.keys()):
        yield f"report.md cites {name}, which is no claim."
    for question in context.questions:
        parts = question.answer.text.split("\n\n") if question.answer else []
        if not all(escape(part) in report for part in (question.text, *parts)):
            yield f"report.md does not give {question.question} and its answer as recorded."
    shown = {frozenset(_CLAIM_ID.findall(line)) for line in report.split("\n")}
    for conflict in context.conflicts:
        if frozenset(conflict.claims) not in shown:
            yield f"report.md does not show the conflict {conflict.id}."


RULES: tuple[Callable[[Case], Faults], ...] = (
    file_binding,
    unique_ids,
    references,
    completion,
    gaps_disclosed,
    coverage_counts,
    scope_boundary,
    source_restriction,
    cited_sources_reviewed,
    cited_marks,
    answers_supported,
    claims_quoted,
    conflicts_resolved,
    budget,
    work_while_active,
    approval_binding,
    report_text,
)
"""A rule's name in the results is its function's."""
