"""What to fix first, in a sentence."""

from aspectly.insights.figures import Figures


def what_to_fix(figures: Figures, unit: str) -> str | None:
    """By complaints times their cost where a cost is clear, and otherwise by complaints alone."""
    if not (commonest := figures.top(False, 1)):
        return None
    topic = commonest[0] if figures.costliest is None else figures.costliest
    count = f"{figures.complaints[topic]:,} of {figures.reviews:,} {unit}s"
    terms = [term for term, _ in figures.terms(topic, 3, is_praise=False)]
    parts = f" ({', '.join(terms)})" if terms[1:] else ""
    start = f"Look at {figures.labels[topic]}{parts} first. It is criticised in {count}"
    if figures.costs and figures.costliest is not None:
        return f"{start}, and those are rated {figures.costs.cost.value[topic]:.1f} lower."
    return f"{start}." + " No topic clearly goes with a lower rating." * bool(figures.costs)
