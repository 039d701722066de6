"""Stand-ins on loopback for OpenAI's and Parallel's deep research, added to `fake_services`."""

from support.services import keyed
from support.web import Reply


class DeepResearch:
    """Runs stay running until `finish` is called. `created` lists every paid order."""

    def __init__(self, services):
        self.site = services.site
        self.created = []
        self.runs = {}
        services.use("openai", "parallel")
        self.site["/openai/responses"] = keyed(self.create_openai)
        self.site["/parallel/v1/tasks/runs"] = keyed(self.create_parallel, "x-api-key")

    def create_openai(self, request):
        body = request.json()
        assert body["background"] is True
        name = self._open(body, "resp")
        run = self.runs[name] = {
            "id": name,
            "status": "queued",
            "model": body["model"],
            "metadata": body["metadata"],
            "error": None,
            "output": [],
            "usage": None,
        }
        self.site[f"/openai/responses/{name}"] = keyed(run)
        self.site[f"/openai/responses/{name}/cancel"] = keyed(lambda _: self._cancel(run))
        return run

    def create_parallel(self, request):
        body = request.json()
        name = self._open(body, "trun")
        run = self.runs[name] = {
            "run_id": name,
            "status": "queued",
            "processor": body["processor"],
            "metadata": body["metadata"],
        }
        self.site[f"/parallel/v1/tasks/runs/{name}"] = keyed(run, "x-api-key")
        self.site[f"/parallel/v1/tasks/runs/{name}/result"] = Reply({}, 408)
        return Reply(run, 202)

    def finish(self, name, report, cited=(), **changes):
        run = self.runs[name]
        run |= {"status": "completed", **changes}
        citations = [{"url": url, "title": "A page", "excerpts": None} for url in cited]
        if name.startswith("resp"):
            part = {"type": "output_text", "text": report, "annotations": citations}
            thought = {"type": "reasoning", "content": [{"text": "Private reasoning"}]}
            run["output"] = [thought, {"type": "message", "content": [part]}]
            run["usage"] = {"total_tokens": 1200}
        else:
            output = {"type": "text", "content": report, "basis": [{"citations": citations}]}
            result = keyed({"run": run, "output": output}, "x-api-key")
            self.site[f"/parallel/v1/tasks/runs/{name}/result"] = result

    def _open(self, body, prefix):
        self.created.append(body)
        return f"{prefix}_{len(self.created)}"

    def _cancel(self, run):
        if run["status"] == "completed":
            return Reply({"error": {"message": "Cannot cancel a completed response."}}, 400)
        run["status"] = "cancelled"
        return run
