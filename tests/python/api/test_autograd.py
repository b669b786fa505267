import pytest

import aten_mini as am


@pytest.mark.parametrize(
    "mode", [am.no_grad, am.inference_mode, lambda: am.set_grad_enabled(False)]
)
def test_switching_gradients_off_is_harmless(mode):
    with mode():
        assert not am.is_grad_enabled()
    with pytest.raises(KeyError), mode():
        raise KeyError
    assert mode()(abs)(-2) == 2


def test_a_decorator_needs_no_parentheses():
    assert am.no_grad(abs)(-2) == am.inference_mode(abs)(-2) == 2


def test_a_tensor_has_no_gradient():
    a = am.ones(2)
    a.requires_grad = False
    assert a.requires_grad_(False) is a
    assert (a.requires_grad, a.grad, a.grad_fn) == (False, None, None)
    assert a.data.data_ptr() == a.data_ptr()


@pytest.mark.parametrize(
    "ask",
    [
        am.Tensor.backward,
        am.Tensor.requires_grad_,
        lambda a: setattr(a, "requires_grad", True),
        lambda a: am.enable_grad(),
        lambda a: am.set_grad_enabled(True),
    ],
)
def test_asking_for_gradients_says_that_there_is_no_autograd(ask):
    with pytest.raises(NotImplementedError, match="no autograd"):
        ask(am.ones(()))
