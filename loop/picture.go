package loop

import (
	"bytes"
	"errors"
	"fmt"
	"image"

	"github.com/disintegration/imaging"
	_ "golang.org/x/image/webp" // imaging brings the other decoders
)

const (
	// maxPictureSide is what Anthropic takes once a request holds more than 20 pictures.
	maxPictureSide = 2000
	// maxPictureBytes is 5 MB after base64, which is all that Bedrock and Vertex take.
	maxPictureBytes = 5_000_000 / 4 * 3
	// maxDecodedSide keeps a small file from unpacking into gigabytes.
	maxDecodedSide = 8000
	// jpegQuality keeps text legible, and even noise of maxPictureSide within maxPictureBytes.
	jpegQuality = 80
)

var errDamaged = errors.New("it is damaged")

// fitPicture returns a picture in a size and a format that every vendor takes.
func fitPicture(part Part) (Part, error) {
	size, format, err := image.DecodeConfig(bytes.NewReader(part.Data))
	side := max(size.Width, size.Height)
	switch {
	case err != nil:
		return part, errDamaged
	case side > maxDecodedSide:
		return part, fmt.Errorf("it is over %d pixels a side", maxDecodedSide)
	case side <= maxPictureSide && len(part.Data) <= maxPictureBytes && format != "gif": // Gemini and Ollama take no GIF
		return part, nil
	}
	picture, err := imaging.Decode(bytes.NewReader(part.Data))
	if err != nil {
		return part, errDamaged
	}
	picture = imaging.Fit(picture, maxPictureSide, maxPictureSide, imaging.Box)
	var encoded bytes.Buffer
	part.MediaType = "image/png"
	err = imaging.Encode(&encoded, picture, imaging.PNG)
	if err == nil && encoded.Len() > maxPictureBytes {
		encoded.Reset()
		part.MediaType = "image/jpeg"
		err = imaging.Encode(&encoded, picture, imaging.JPEG, imaging.JPEGQuality(jpegQuality))
	}
	part.Data = encoded.Bytes()
	return part, err
}
