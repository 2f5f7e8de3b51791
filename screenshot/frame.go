// Package screenshot works on the PNG frames that a browser produces. A frame
// stays encoded, and is decoded only by an operation that must change it.
package screenshot

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/jpeg"
	"image/png"

	"github.com/disintegration/imaging"

	"github.com/pillion-dev/pillion/actions"
)

// maxPixels refuses a file that would take gigabytes to decode.
const maxPixels = 8192 * 8192

// A Frame is one picture of the screen. Its methods return new frames.
type Frame struct {
	PNG           []byte
	Width, Height int
}

// FromPNG wraps an encoded picture, reading only its header.
func FromPNG(data []byte) (Frame, error) {
	header, err := png.DecodeConfig(bytes.NewReader(data))
	if err != nil {
		return Frame{}, fmt.Errorf("reading a screenshot: %w", err)
	}
	if header.Width*header.Height > maxPixels {
		return Frame{}, fmt.Errorf("a picture of %dx%d is too large: the limit is %d pixels", header.Width, header.Height, maxPixels)
	}
	return Frame{PNG: data, Width: header.Width, Height: header.Height}, nil
}

// FromImage encodes a picture.
func FromImage(img image.Image) (Frame, error) {
	var buf bytes.Buffer
	if err := imaging.Encode(&buf, img, imaging.PNG, imaging.PNGCompressionLevel(png.BestSpeed)); err != nil {
		return Frame{}, fmt.Errorf("encoding a screenshot: %w", err)
	}
	return Frame{PNG: buf.Bytes(), Width: img.Bounds().Dx(), Height: img.Bounds().Dy()}, nil
}

// Size returns the frame's width and height.
func (f Frame) Size() actions.Size { return actions.Size{Width: f.Width, Height: f.Height} }

// DataURL returns the frame as a data: URL.
func (f Frame) DataURL() string {
	return "data:image/png;base64," + base64.StdEncoding.EncodeToString(f.PNG)
}

// Image decodes the frame into a picture that the caller may draw on.
func (f Frame) Image() (*image.RGBA, error) {
	decoded, err := png.Decode(bytes.NewReader(f.PNG))
	if err != nil {
		return nil, fmt.Errorf("decoding a screenshot: %w", err)
	}
	if rgba, ok := decoded.(*image.RGBA); ok {
		return rgba, nil
	}
	rgba := image.NewRGBA(decoded.Bounds())
	draw.Draw(rgba, rgba.Rect, decoded, image.Point{}, draw.Src)
	return rgba, nil
}

// JPEG encodes the frame for a live view, no wider than maxWidth unless that is zero.
func (f Frame) JPEG(maxWidth int) ([]byte, error) {
	decoded, err := f.Image()
	if err != nil {
		return nil, err
	}
	var img image.Image = decoded
	if maxWidth > 0 && f.Width > maxWidth {
		img = imaging.Resize(img, maxWidth, 0, imaging.Linear)
	}
	var buf bytes.Buffer
	err = jpeg.Encode(&buf, img, nil)
	return buf.Bytes(), err
}

// Scale resizes the frame to exactly this size.
func (f Frame) Scale(to actions.Size) (Frame, error) {
	if to == f.Size() {
		return f, nil
	}
	return f.edit(func(img *image.RGBA) image.Image {
		return imaging.Resize(img, to.Width, to.Height, imaging.CatmullRom)
	})
}

// Crop returns the part of the frame that lies inside area.
func (f Frame) Crop(area image.Rectangle) (Frame, error) {
	if !area.Overlaps(image.Rect(0, 0, f.Width, f.Height)) {
		return Frame{}, fmt.Errorf("the region %v is empty or outside the %s screen", area, f.Size())
	}
	return f.edit(func(img *image.RGBA) image.Image { return imaging.Crop(img, area) })
}

// Mask paints over these areas.
func (f Frame) Mask(areas ...image.Rectangle) (Frame, error) {
	if len(areas) == 0 {
		return f, nil
	}
	ink := image.NewUniform(color.RGBA{0x3c, 0x40, 0x43, 0xff})
	return f.edit(func(img *image.RGBA) image.Image {
		for _, area := range areas {
			draw.Draw(img, area, ink, image.Point{}, draw.Src)
		}
		return img
	})
}

// Mark draws a ring around a point, to show where an action landed.
func (f Frame) Mark(at actions.Point) (Frame, error) {
	const radius = 16
	ring := imaging.New(8*radius, 8*radius, color.Transparent) // drawn at four times its size, for smooth edges
	for y := range 8 * radius {
		for x := range 8 * radius {
			dx, dy := x-4*radius, y-4*radius
			switch squared := (dx*dx + dy*dy) / 16; {
			case squared < 3*3, squared >= 11*11 && squared < 14*14:
				ring.Set(x, y, color.RGBA{0xe1, 0x1d, 0x48, 0xff})
			case squared >= 14*14 && squared < radius*radius:
				ring.Set(x, y, color.White)
			}
		}
	}
	return f.edit(func(img *image.RGBA) image.Image {
		return imaging.Overlay(img, imaging.Resize(ring, 2*radius, 0, imaging.Box), image.Pt(at.X-radius, at.Y-radius), 1)
	})
}

// Under returns the frame with a partly transparent one drawn over it.
func (f Frame) Under(top Frame) (Frame, error) {
	layer, err := top.Image()
	if err != nil {
		return Frame{}, err
	}
	return f.edit(func(img *image.RGBA) image.Image {
		draw.Draw(img, img.Rect, layer, image.Point{}, draw.Over)
		return img
	})
}

func (f Frame) edit(change func(*image.RGBA) image.Image) (Frame, error) {
	img, err := f.Image()
	if err != nil {
		return Frame{}, err
	}
	return FromImage(change(img))
}
