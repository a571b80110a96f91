import torch
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence

from helpers.datasets import Sentence
from helpers.tagger import UNKNOWN, Settings, pad, seeded
from helpers.tagger.encoding import WINDOW, Encoder, Inputs
from helpers.tagger.network import BiLSTM, Network

TOKENS = ["a", "Roma", "città", "ঢাকায়"]


def network_and_encoder(**options):
    settings = Settings(**options)
    encoder = Encoder.fit([Sentence(TOKENS, ["O"] * 4)], settings)
    with seeded(0):
        return Network(encoder, 3, settings), encoder


def test_the_bilstm_equals_a_packed_one():
    with seeded(0):
        ours, packed = BiLSTM(5, 4), torch.nn.LSTM(5, 4, batch_first=True, bidirectional=True)
        inputs, lengths = torch.randn(3, 6, 5), torch.tensor([2, 6, 1])
    leftward = {f"{name}_reverse": value for name, value in ours.leftward.state_dict().items()}
    packed.load_state_dict(ours.rightward.state_dict() | leftward)
    states, _ = packed(pack_padded_sequence(inputs, lengths, batch_first=True, enforce_sorted=False))
    mask = torch.arange(6) < lengths[:, None]
    torch.testing.assert_close(
        ours(inputs, mask)[mask], pad_packed_sequence(states, batch_first=True)[0][mask]
    )


def test_the_character_layer_equals_a_convolution_and_a_maximum():
    network, encoder = network_and_encoder()
    layer, inputs = network.characters, encoder.batch([encoder.encode([*TOKENS, "Roma"])])
    kernel = layer.filters.weight.unflatten(1, (WINDOW, -1)).mT
    vectors = layer(inputs.windows, inputs.first_windows)
    assert inputs.spellings.tolist() == [[0, 1, 2, 3, 1]]
    for token, vector in zip(TOKENS, vectors, strict=True):
        letters = layer.embedding(torch.tensor([0, *encoder.characters.encode(list(token)), 0]))
        torch.testing.assert_close(vector, torch.conv1d(letters.T, kernel, layer.filters.bias).amax(1))


def test_emissions_do_not_depend_on_batch_mates():
    network, encoder = network_and_encoder()
    short, long = encoder.encode(["Roma", ""]), encoder.encode([*TOKENS, "x" * 300])
    network.eval()
    torch.testing.assert_close(
        network(encoder.batch([long, short]))[1, :2], network(encoder.batch([short]))[0]
    )


def test_training_hides_rare_words_more_often_and_prediction_hides_none():
    network, _ = network_and_encoder(characters=False, word_dropout=0.1, rare_word_dropout=0.5)
    network.count_words(torch.tensor([2, 3, 3, *[4] * 50]))
    seen, words = [], pad([[2, 3, 4]] * 2000)
    network.embedding.register_forward_pre_hook(lambda _, inputs: seen.append(inputs[0]))
    with seeded(0):
        network(Inputs(words, []))
        network.eval()(Inputs(words, []))
    hidden = (seen[0] == UNKNOWN).float().mean(0)
    torch.testing.assert_close(hidden, torch.tensor([0.5, 0.25, 0.1]), atol=0.03, rtol=0)
    assert torch.equal(seen[1], words)


def test_dropout_zeroes_its_share_and_keeps_the_mean():
    network, _ = network_and_encoder(characters=False, dropout=0.2)
    torch.nn.init.ones_(network.embedding.weight)
    seen = []
    network.bilstm.register_forward_pre_hook(lambda _, inputs: seen.append(inputs[0]))
    with seeded(0):
        network(Inputs(pad([[2] * 100]), []))
    assert seen[0].unique().tolist() == [0, 1.25]
    assert 0.97 < seen[0].mean() < 1.03
