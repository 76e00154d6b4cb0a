from .agreement import kendall_tau as kendall_tau
from .agreement import spearman_rho as spearman_rho
from .analysis import Analysis as Analysis
from .analysis import analyze as analyze
from .comparing import ExperimentResult as ExperimentResult
from .comparing import experiment as experiment
from .comparing import load_dataset as load_dataset
from .errors import RankwrightError as RankwrightError
from .label_ranking.ensemble.ranker import RankingEnsemble as RankingEnsemble
from .label_ranking.mmpl.mixture import PrototypeMixture as PrototypeMixture
from .label_ranking.trees.rank_tree import RankTree as RankTree
from .ordering.babington_smith import BabingtonSmithClassification as BabingtonSmithClassification
from .ordering.bayes_point import BayesPoint as BayesPoint
from .ordering.cohen import CohenClassification as CohenClassification
from .ordering.plackett_luce import PlackettLuce as PlackettLuce
from .ordering.thurstone import ThurstoneRegression as ThurstoneRegression
from .planning.designing import design as design
from .planning.sample_size import power as power
from .rankings.data import Rankings as Rankings
from .readers.read import read_rankings as read_rankings

__version__: str
