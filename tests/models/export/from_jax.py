"""Exports JAX programs as StableHLO text, with the outputs of XLA's CPU back end."""

import jax
import jax.numpy as jnp
import numpy as np
from jax import lax

import cases
from cases import integers, normal


def export(function, *samples, shapes=None):
    """With `shapes`, a symbolic shape for each argument, the sizes are dynamic."""
    jitted = jax.jit(function)
    if shapes:
        specs = jax.export.symbolic_args_specs(samples[0], shapes)
        text = jax.export.export(jitted)(*specs).mlir_module()
    else:
        text = jitted.lower(*samples[0]).as_text()
    leaves = jax.tree.leaves
    return dict(
        front_end="stablehlo",
        producer=f"jax {jax.__version__}",
        file="model.mlir",
        content=text.encode(),
        calls=[("main", leaves(sample), leaves(jitted(*sample))) for sample in samples],
    )


def weights(*shape):
    return normal(*shape, scale=np.prod(shape[:-1]) ** -0.5)


def convolve(x, kernel, stride=1):
    layout = ("NHWC", "HWIO", "NHWC")
    return lax.conv_general_dilated(x, kernel, (stride, stride), "SAME", dimension_numbers=layout)


def max_pool(x):
    return lax.reduce_window(x, -jnp.inf, lax.max, (1, 2, 2, 1), (1, 2, 2, 1), "VALID")


def residual_convnet():
    """Convolutions, a residual connection and pooling."""
    stem, inner, head = weights(3, 3, 3, 8), weights(3, 3, 8, 8), weights(8, 5)

    def model(image):
        x = jax.nn.relu(convolve(image, stem, 2))
        x = max_pool(x + jax.nn.silu(convolve(jax.nn.standardize(x), inner)))
        return jax.nn.log_softmax(x.mean((1, 2)) @ head)

    return export(model, (normal(2, 11, 12, 3),))


def scanned_transformer():
    """Three causal transformer layers, as a scan over stacked weights."""
    table = normal(20, 8)
    layers = [normal(3, *shape, scale=0.3) for shape in ((8, 24), (8, 8), (8, 16), (16, 8))]

    def layer(x, parameters):
        project, merge, up, down = parameters
        q, k, v = jnp.split((jax.nn.standardize(x) @ project).reshape(2, 7, 6, 4), 3, axis=2)
        x += jax.nn.dot_product_attention(q, k, v, is_causal=True).reshape(x.shape) @ merge
        return x + jax.nn.gelu(jax.nn.standardize(x) @ up) @ down, None

    def model(tokens):
        return lax.scan(layer, jnp.asarray(table)[tokens], layers)[0] @ table.T

    return export(model, (integers(20, 2, 7),))


def greedy_decoder():
    """A loop that decodes tokens, with a key-value cache that it updates in place."""
    table, positions, project, head = normal(16, 8), normal(9, 8), weights(8, 24), weights(8, 16)

    def step(state):
        n, tokens, keys, values = state
        x = jnp.asarray(table)[tokens[n]] + jnp.asarray(positions)[n]
        q, k, v = jnp.split(x @ project, 3)
        keys, values = keys.at[n].set(k), values.at[n].set(v)
        attention = jax.nn.softmax(jnp.where(jnp.arange(9) <= n, keys @ q, -jnp.inf))
        token = jnp.argmax((x + attention @ values) @ head)
        return n + 1, tokens.at[n + 1].set(token), keys, values

    def model(first, count):
        start = 0, jnp.zeros(10, jnp.int32).at[0].set(first), jnp.zeros((9, 8)), jnp.zeros((9, 8))
        return lax.while_loop(lambda state: state[0] < count, step, start)[1:]

    return export(model, *((np.int32(first), np.int32(n)) for first, n in ((3, 9), (7, 4), (1, 0))))


def bidirectional_gru():
    """A GRU, scanned forwards and backwards."""
    of_input, of_state = weights(5, 18), weights(6, 18)

    def cell(h, x):
        (xr, xz, xn), (hr, hz, hn) = jnp.split(x @ of_input, 3, -1), jnp.split(h @ of_state, 3, -1)
        keep = jax.nn.sigmoid(xz + hz)
        h = keep * h + (1 - keep) * jnp.tanh(xn + jax.nn.sigmoid(xr + hr) * hn)
        return h, h

    def model(xs):
        passes = [lax.scan(cell, jnp.zeros((2, 6)), xs, reverse=r)[1] for r in (False, True)]
        return jnp.concatenate(passes, -1)

    return export(model, (normal(7, 2, 5),))


def convnet_training_step():
    """The gradients of a convolution, a max pool and a cross-entropy, and a step with momentum."""

    def loss(parameters, images, labels):
        x = max_pool(jnp.tanh(convolve(images, parameters[0])))
        scores = jax.nn.log_softmax(x.reshape(len(x), -1) @ parameters[1])
        return -jnp.take_along_axis(scores, labels[:, None], 1).mean()

    def model(parameters, momenta, images, labels):
        value, gradients = jax.value_and_grad(loss)(parameters, images, labels)
        momenta = jax.tree.map(lambda m, g: 0.9 * m + g, momenta, gradients)
        return value, jax.tree.map(lambda p, m: p - 0.1 * m, parameters, momenta), momenta

    parameters, momenta = ([weights(3, 3, 2, 4), weights(36, 3)] for _ in range(2))
    return export(model, (parameters, momenta, normal(4, 6, 6, 2), integers(3, 4)))


def mixture_of_experts():
    """A router that picks two of four experts for each token, and a switch between activations."""
    router, experts = weights(8, 4), normal(4, 8, 8, scale=0.3)

    def model(x, activation):
        scores, chosen = lax.top_k(x @ router, 2)
        y = jnp.einsum("td,tkde,tk->te", x, jnp.asarray(experts)[chosen], jax.nn.softmax(scores))
        y = lax.switch(activation, [jax.nn.relu, jnp.tanh, jax.nn.softplus], y)
        return y, jnp.bincount(chosen.ravel(), length=4)

    return export(model, *((normal(6, 8), np.int32(n)) for n in range(3)))


def graph_network():
    """Two rounds of message passing, with gathers and segment sums."""
    rounds = [(weights(12, 6), weights(6, 6)) for _ in range(2)]

    def model(nodes, senders, receivers):
        degrees = jax.ops.segment_sum(jnp.ones(len(senders)), receivers, len(nodes))
        for of_edge, of_node in rounds:
            messages = jax.nn.elu(jnp.hstack([nodes[senders], nodes[receivers]]) @ of_edge)
            totals = jax.ops.segment_sum(messages, receivers, len(nodes))
            nodes = jnp.tanh(nodes @ of_node + totals / jnp.maximum(degrees, 1)[:, None])
        return nodes

    return export(model, (normal(9, 6), integers(9, 20), integers(9, 20)))


def dynamic_attention():
    """Attention pooling with a symbolic batch size and length."""
    project, query = weights(6, 8), normal(8)

    def model(x):
        hidden = jnp.tanh(x @ project)
        return jnp.einsum("bt,btd->bd", jax.nn.softmax(hidden @ query), hidden)

    return export(model, (normal(2, 5, 6),), (normal(1, 19, 6),), shapes=("b, t, 6",))


def sampled_autoencoder():
    """A variational autoencoder that draws its noise from a Threefry key."""
    encoder, decoder = weights(10, 8), weights(4, 10)

    def model(key, x):
        mean, log_variance = jnp.split(x @ encoder, 2, -1)
        noise = jax.random.normal(jax.random.wrap_key_data(key), mean.shape)
        return jax.nn.sigmoid((mean + jnp.exp(log_variance / 2) * noise) @ decoder)

    return export(model, (integers(2**32, 2, dtype=np.uint32), normal(3, 10)))


def state_space_layer():
    """A linear recurrence with complex state, as an associative scan."""
    decay = np.exp(-np.abs(normal(6, scale=0.3)) + 1j * normal(6)).astype(np.complex64)
    into, out_of = weights(4, 6) + 1j * weights(4, 6), weights(6, 4) + 1j * weights(6, 4)

    def combine(earlier, later):
        return earlier[0] * later[0], later[0] * earlier[1] + later[1]

    def model(xs):
        _, states = lax.associative_scan(combine, (jnp.tile(decay, (len(xs), 1)), xs @ into))
        return (states @ out_of).real + xs

    return export(model, (normal(11, 4),))


if __name__ == "__main__":
    jax.config.update("jax_traceback_in_locations_limit", 0)  # Keeps paths out of the files.
    cases.run([
        residual_convnet, scanned_transformer, greedy_decoder, bidirectional_gru,
        convnet_training_step, mixture_of_experts, graph_network, dynamic_attention,
        sampled_autoencoder, state_space_layer,
    ])
