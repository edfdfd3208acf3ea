"""Results as tables and as a chart."""

from matplotlib import rc_context
from matplotlib.figure import Figure

import pages
from timing import Failed

HEADER = ["job", "input", "regfit", "fastest peer", "ratio", "goal", "met", "memory", "over floor"]


def figure(value):
    """Three significant digits, and never an exponent."""
    rounded = float(f"{value:.3g}")
    return f"{rounded:,.0f}" if rounded >= 100 else f"{rounded:g}"


def duration(seconds):
    if seconds < 1e-3:
        return f"{figure(seconds * 1e6)} µs"
    return f"{figure(seconds * 1e3)} ms" if seconds < 1 else f"{figure(seconds)} s"


def megabytes(size):
    return f"{size / 1e6:.1f} MB" if size < 1e7 else f"{size / 1e6:,.0f} MB"


def goal(job):
    parts = [
        job.goal and f"{figure(job.goal)}×",
        job.seconds_goal and duration(job.seconds_goal),
        job.memory_goal and megabytes(job.memory_goal),
    ]
    return ", ".join(filter(None, parts))


def verdict(result):
    """Whether every goal is met, or nothing if a goal was not measured."""
    job, ours = result.job, result.ours
    if (job.seconds_goal and ours.seconds > job.seconds_goal) or (
        job.memory_goal and ours.peak_bytes > job.memory_goal
    ):
        return "**no**"
    if job.goal is None:
        return "yes" if goal(job) else ""
    if result.ratio is None:
        return ""
    if result.ratio >= job.goal:
        return "yes"
    return "**no**" if result.peer.finished else ""


def more_than(peer):
    return "" if peer.finished else "> "


def over_floor(result, ceiling):
    return result.ours.seconds / ceiling.floor_seconds(result.work)


def cells(result, ceiling):
    """The row under HEADER."""
    row = dict.fromkeys(HEADER, "")
    row.update(job=result.job.name, input=result.input, goal=goal(result.job))
    if result.peer:
        peer = result.peer
        row["fastest peer"] = f"{peer.name} {more_than(peer)}{duration(peer.seconds)}"
    if isinstance(result.ours, Failed):
        row.update(regfit=f"**{result.ours}**", met="**no**")
        return list(row.values())
    row.update(regfit=duration(result.ours.seconds), met=verdict(result))
    row["memory"] = megabytes(result.ours.peak_bytes)
    row["over floor"] = f"{figure(over_floor(result, ceiling))}×"
    if result.ratio:
        row["ratio"] = f"{more_than(result.peer)}{figure(result.ratio)}×"
    return list(row.values())


def summary(result, ceiling):
    """The row as one line of progress."""
    name, *rest = zip(HEADER, cells(result, ceiling), strict=True)
    return f"{name[1]}: " + "; ".join(f"{title} {cell}" for title, cell in rest[1:] if cell)


def table(results, ceiling):
    """The results, less any column that is empty in all of them."""
    rows = [cells(result, ceiling) for result in results]
    columns = [column for column in zip(HEADER, *rows, strict=True) if any(column[1:])]
    header, *rows = zip(*columns, strict=True)
    return pages.table(header, rows)


def worst_first(results, ceiling):
    """Failures, then the jobs with a peer by their ratio, then the rest by their floor."""

    def rank(result):
        if isinstance(result.ours, Failed):
            return 0, 0
        return (1, result.ratio) if result.ratio else (2, -over_floor(result, ceiling))

    return sorted(results, key=rank)


def draw_ratios(results, file):
    results = [result for result in results if result.ratio]
    ratios = [result.ratio for result in results]
    places = range(len(results))
    chart = Figure(figsize=(8, 1.2 + 0.28 * len(results)), layout="constrained")
    axes = chart.subplots()
    axes.barh(places, [ratio - 1 for ratio in ratios], left=1, height=0.65, color="#3b7dbf")
    goals = [result.job.goal for result in results]
    axes.plot(goals, places, "|", color="black", markersize=14, markeredgewidth=2, label="goal")
    for place, result in enumerate(results):
        label = f"{more_than(result.peer)}{figure(result.ratio)}× {result.peer.name}"
        end = max(result.ratio, result.job.goal)
        axes.annotate(label, (end, place), (6, 0), textcoords="offset points", va="center")
    axes.set(xscale="log", xlim=(min(1, *ratios), 40 * max(*ratios, *goals)))
    axes.set(ylim=(len(results) - 0.4, -0.6), xlabel="the fastest peer's time over regfit's")
    axes.set_yticks(places, [result.job.name for result in results])
    axes.xaxis.set_major_formatter("{x:,.0f}×")
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(loc="upper right", frameon=False)
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": "regfit"}):
        chart.savefig(file, metadata={"Date": None, "Creator": None})
