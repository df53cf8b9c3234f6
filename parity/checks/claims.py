"""Sending a publication's claims to the report, with R's value beside Python's."""


def recipes_of(publication):
    """The recipes that the claims name, in order of first use."""
    return list(dict.fromkeys(claim.recipe for claim in publication.claims.values()))


def check_claims(against_r, auditor, recipe, r_quantities):
    """Report every claim of one recipe, then fail naming each whose verdict has drifted."""
    drifted = []
    for claim in auditor.publication.claims.values():
        if claim.recipe == recipe:
            r = r_quantities.get(claim.value.partition("/")[2])
            try:
                against_r.claim(**auditor.judge(claim).as_record(r), recorded=claim.recorded)
            except AssertionError as drift:
                drifted.append(str(drift))
    assert not drifted, "\n".join(drifted)
