"""A made-up research bundle, and hashing one as its format describes."""

import json

from claimwiki.base.ids import sha256

URLS = ["https://shop.example/kettle", "https://tests.example/boiling"]


def bundle(version=1):
    prompt = "Plan the research."
    made = {
        "bundle_version": version,
        "session_id": "session-1",
        "query": "Which kettle? 哪个水壶？",
        "research_depth": "balanced",
        "demo": False,
        "report": "# Kettles\n\nIt costs $10 [1]. It is quick [1, 2].\n\n## Sources\n[1] Shop\n",
        "claims": [
            {"sentence": "It costs $10 [1].", "citation_indices": [1]},
            {"sentence": "It is quick [1, 2].", "citation_indices": [1, 2]},
        ],
        "evidence": [
            {"source_url": url, "snippet": f"From {url}.", "source_title": "", "key_fact": ""}
            for url in URLS
        ],
        "sources": [{"index": index, "url": url} for index, url in enumerate(URLS, 1)],
        "contradictions": [],
        "trace": [{"step": "plan", "seconds": 0.00001}],
        "models": {"planner": "test:model"},
        "cost_usd": 0.0,
        "tokens_input": 18,
        "tokens_output": 0,
        "elapsed_seconds": None,
        "approval_chain": [{"action": "approved", "timestamp": "2026-01-02", "feedback": None}],
        "trace_available": True,
        "created_at": "",
    }
    if version == 2:
        made["prompt_overrides_status"] = "APPLIED"
        made["prompt_provenance"] = [
            {
                "purpose": "planner.main",
                "role": "planner",
                "policy": "OVERRIDABLE",
                "overridden": True,
                "effective_prompt": prompt,
                "effective_prompt_sha256": sha256(prompt),
            }
        ]
    return rehashed(made, approve=True)


def rehashed(made, *, approve=False):
    """`made`, which must have every key, with its hashes made anew."""
    made["report_hash"] = sha256(made["report"])
    for evidence in made["evidence"]:
        evidence["content_hash"] = sha256(evidence["snippet"])
    for step in made["approval_chain"] if approve else ():
        step["draft_hash"] = made["report_hash"]
    blank = {**made, "bundle_hash": ""}
    text = json.dumps(blank, sort_keys=True, ensure_ascii=False, separators=(",", ":"))
    return made | {"bundle_hash": sha256(text)}
