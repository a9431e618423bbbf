import torch

from aspectly import Analyzer
from aspectly.training.joint_folder import TrainableJoint
from recipe.pruning import prunable_weights, prune


def test_pruning_folds_constant_units_into_the_bias_and_the_folder_opens(tiny_encoder, tmp_path):
    torch.manual_seed(0)
    joint = TrainableJoint.from_encoder(str(tiny_encoder))
    encoder = joint.network.encoder.eval()
    first = encoder.encoder.layer[0]
    with torch.no_grad():
        for weight in encoder.encoder.parameters():
            weight += 0.1 * torch.randn_like(weight)
        first.intermediate.dense.weight[160:] = 0
        first.intermediate.dense.bias[160:] = 1
    *batches, unseen = torch.randint(2000, 9000, (5, 20, 30))
    before = encoder(unseen).last_hidden_state

    def loss_of(ids):
        return (encoder(ids).last_hidden_state * torch.randn_like(before)).sum()

    prune(encoder, prunable_weights(encoder) - 320 * 128, batches, loss_of)
    kept = first.intermediate.dense.weight
    assert len(kept) < 550
    assert kept.any(1).sum() == 160
    torch.testing.assert_close(encoder(unseen).last_hidden_state, before, atol=0.05, rtol=0)

    prune(encoder, 0, batches, loss_of)
    joint.save(tmp_path, {})
    assert isinstance(Analyzer(model=tmp_path).classify("Good tea.", ["tea"])[0].strength, int)
    reopened = TrainableJoint.from_folder(tmp_path).network.encoder.eval()
    assert len(reopened.encoder.layer[0].attention.self.query.weight) == 32
    states = (one(unseen).last_hidden_state for one in (reopened, encoder))
    torch.testing.assert_close(*states, atol=0.2, rtol=0)
