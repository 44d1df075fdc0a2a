import io

from PIL import Image


def picture(colour="teal", size=(1500, 1000), kind="png"):
    Image.new("RGB", size, colour).save(data := io.BytesIO(), kind)
    return data.getvalue()
